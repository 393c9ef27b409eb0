// A step in one line, as the live view and a report list it.

import { h } from "../dom.js";
import { badge, duration, inBrief } from "../format.js";

export function outcomeOf(step) {
  if (step.decider === "person") return "by_you";
  if (step.outcome) return step.outcome;
  if (step.executed) return "read";
  return { done: "claim", give_up: "claim", ask_person: "asked_you" }[step.tool] ?? "not_run";
}

export function stepLine(step) {
  return h(
    "span.line",
    h("span.number", String(step.n)),
    h("code.tool-name", step.tool),
    badge(outcomeOf(step)),
    h("span.args", inBrief(step.args)),
    h("span.took", duration(step.seconds)),
  );
}
