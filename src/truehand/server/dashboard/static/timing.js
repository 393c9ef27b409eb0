// Waiting, and doing something again and again while a view shows.

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Calls `refresh` while the tab is in sight, until the signal aborts.
 * A failure does not end it: the bar says when the server is away, and the view catches up when it is back.
 */
export async function every(milliseconds, signal, refresh) {
  for (await pause(milliseconds); !signal.aborted; await pause(milliseconds)) {
    if (!document.hidden) await refresh().catch(() => {});
  }
}
