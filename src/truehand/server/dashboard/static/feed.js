// What the server is doing, kept current by its event stream.

import { address } from "./api.js";
import { pause } from "./timing.js";

const SETTLE_MS = 200;
const listeners = new Set();
const turns = new EventTarget();

/** `status` is null while the server cannot be reached. */
export const now = { status: null, run: null, steps: [] };

/** Calls `listener(kind)` for each `status`, `run` and `step`, until the signal aborts. */
export function follow(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

// A browser opens only six connections to a server, and with a stream in each of six tabs, Stop could not get through.
// So of the tabs out of sight only one listens, to show in its title that a person is needed.
let keepsWatch = false;
const mayListen = () => !document.hidden || keepsWatch;
const nextTurn = () => new Promise((resolve) => turns.addEventListener("turn", resolve, { once: true }));
document.addEventListener("visibilitychange", () => turns.dispatchEvent(new Event("turn")));
navigator.locks.request("watch", () => {
  keepsWatch = true;
  turns.dispatchEvent(new Event("turn"));
  return new Promise(() => {});
});

/** Follows the stream, and returns once it has ended and this tab may listen again. */
export async function listen() {
  if (mayListen()) {
    const source = openStream();
    const broken = new Promise((resolve) => source.addEventListener("error", resolve));
    while (mayListen() && source.readyState !== EventSource.CLOSED) {
      await Promise.race([nextTurn(), broken.then(() => source.close())]);
    }
    source.close();
    // The next stream begins with the latest run, if the server has one.
    Object.assign(now, { status: null, run: null, steps: [] });
    tell("run");
    await pause(SETTLE_MS);
  }
  while (!mayListen()) await nextTurn();
}

function openStream() {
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
  return source;
}

function tell(kind) {
  for (const listener of listeners) listener(kind);
}
