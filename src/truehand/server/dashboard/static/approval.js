// The question that waits for a person, above every view. It never takes the focus: a stray Enter must not answer it.

import { address, call } from "./api.js";
import { button, fill, h } from "./dom.js";
import { follow, now } from "./feed.js";
import { reporting } from "./notices.js";

const ASKERS = { run: "the task", rest: "a REST call", mcp: "an MCP client" };
// A second click that was meant for the last question must not answer the next.
const ARMING_MS = 400;

export function showApprovals(place) {
  let shownId = null;
  follow(() => {
    const pending = now.status?.pending;
    if ((pending?.id ?? null) === shownId) return;
    shownId = pending?.id ?? null;
    const hadFocus = place.contains(document.activeElement);
    fill(place, pending && question(pending));
    // From here, Tab leads to the next question's buttons.
    if (hadFocus) document.getElementById("theme").focus();
  });
}

function question({ id, question, origin }) {
  let answering = null;
  const answer = (approved) => reporting(() => (answering ??= call("POST", "/confirm", { body: { approved, id } })));
  const approve = button(".primary", "check", "Approve", answer(true));
  approve.disabled = true;
  setTimeout(() => (approve.disabled = false), ARMING_MS);
  const path = `/dashboard/approvals/${id}`;
  const clock = h("span.muted", { "aria-live": "off" });
  const card = h(
    "section.approval",
    { "aria-label": "Approval needed" },
    h("img", { src: address(`${path}/picture`), alt: "The control in question" }),
    h(
      "div.asking",
      h("h2", `Approval needed, for ${ASKERS[origin] ?? origin}`),
      h("p.question", question),
      h("div.actions", button("", "cross", "Deny", answer(false)), approve, clock),
    ),
  );
  // It fails only if the question has been answered meanwhile.
  countDown(clock, path).catch(() => {});
  return card;
}

async function countDown(clock, path) {
  const deadline = performance.now() / 1000 + (await call("GET", path)).secondsLeft;
  const tick = () => {
    const left = Math.max(0, Math.ceil(deadline - performance.now() / 1000));
    clock.textContent = `Refused in ${left > 90 ? `${Math.round(left / 60)} min` : `${left} s`} if nobody answers`;
    if (clock.isConnected) setTimeout(tick, 500);
  };
  tick();
}
