// What the server is doing, kept current by its event stream.

import { address } from "./api.js";

const RETRY_MS = 1000;
const listeners = new Set();

/** `status` is null while the server cannot be reached. */
export const now = { status: null, run: null, steps: [] };

/** Calls `listener(kind)` for each `status`, `run` and `step`, until the signal aborts. */
export function follow(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

/**
 * A browser opens only six connections to a server, and with a stream in each of six tabs, Stop could not get through.
 * So of the tabs out of sight only one listens, to show in its title that an approval waits.
 */
export function connect(onRefused) {
  let source = null;
  let keepsWatch = false;

  function adjust() {
    if (!document.hidden || keepsWatch) {
      source ??= listen(onBroken);
    } else if (source) {
      hangUp();
    }
  }

  function hangUp() {
    source.close();
    source = null;
    // The next stream begins with the latest run, if the server has one.
    const hadRun = now.run !== null;
    Object.assign(now, { status: null, run: null, steps: [] });
    tell(hadRun ? "run" : "status");
  }

  function onBroken() {
    const wasRefused = source.readyState === EventSource.CLOSED;
    hangUp();
    if (wasRefused) onRefused();
    else setTimeout(adjust, RETRY_MS);
  }

  navigator.locks.request("watch", () => {
    keepsWatch = true;
    adjust();
    return new Promise(() => {});
  });
  document.addEventListener("visibilitychange", adjust);
  adjust();
}

function listen(onBroken) {
  const source = new EventSource(address("/events"));
  const updates = {
    status: (status) => (now.status = status),
    step: (step) => (now.steps[step.n - 1] = step),
    run: (run) => Object.assign(now, { run, steps: run.id === now.run?.id ? now.steps : [] }),
  };
  for (const [kind, update] of Object.entries(updates)) {
    source.addEventListener(kind, (event) => {
      update(JSON.parse(event.data));
      tell(kind);
    });
  }
  source.addEventListener("error", onBroken);
  return source;
}

function tell(kind) {
  for (const listener of listeners) listener(kind);
}
