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

export function connect(onRefused) {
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
  source.addEventListener("error", () => {
    const wasRefused = source.readyState === EventSource.CLOSED;
    source.close();
    if (now.status) {
      // A server that comes back tells of its own latest run, if it has one.
      Object.assign(now, { status: null, run: null, steps: [] });
      tell("run");
    }
    tell("status");
    if (wasRefused) onRefused();
    else setTimeout(connect, RETRY_MS, onRefused);
  });
}

function tell(kind) {
  for (const listener of listeners) listener(kind);
}
