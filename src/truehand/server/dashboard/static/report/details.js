// Every field of one step, with a bar for each option that was weighed.

import { h, icon } from "../dom.js";
import { badge, dollars, duration, forPerson, words } from "../format.js";
import { outcomeOf } from "./steps.js";

export function stepDetails(step) {
  const tokens = Object.entries(step.tokens).map(([kind, count]) => `${count.toLocaleString()} ${kind}`);
  const facts = {
    Outcome: badge(outcomeOf(step)),
    Executed: step.executed ? "Yes" : "No",
    Decider: step.decider,
    Confidence: step.confidence === null ? null : confidenceBar(step.confidence, "Confidence"),
    Pointer: step.point?.map(Math.round).join(", "),
    Time: duration(step.seconds),
    Cost: dollars(step.cost_usd),
    Tokens: tokens.join(", ") || null,
  };
  const choices = [...Map.groupBy(step.alternatives, (option) => option.question)];
  return [
    h(
      "dl.facts",
      Object.entries(facts).map(([name, value]) => h("div", h("dt", name), h("dd", value ?? h("span.muted", "None")))),
    ),
    choices.length > 0 &&
      h(
        "div.choices",
        choices.map(([question, options]) => choice(question, options)),
      ),
    h(
      "div.texts",
      h("div", h("h3", "Call"), h("pre", `${step.tool} ${JSON.stringify(step.args, null, 2)}`)),
      step.text && h("div", h("h3", "Result"), h("pre", forPerson(step.text))),
    ),
  ];
}

function choice(question, options) {
  const rows = options
    .toSorted((one, other) => other.confidence - one.confidence)
    .map(({ option, confidence, chosen }) => {
      const name = h("span.option", { title: option }, chosen && [icon("check"), h("span.unseen", "Chosen: ")], option);
      return h(chosen ? "li.chosen" : "li", name, confidenceBar(confidence, option));
    });
  return h("div", h("h3", words(question)), h("ul", rows));
}

function confidenceBar(confidence, label) {
  const percent = Math.round(confidence * 100);
  const bar = h("span.meter", { role: "meter", "aria-label": label, "aria-valuenow": percent });
  bar.style.setProperty("--filled", `${percent}%`);
  return h("span.confidence", bar, h("span", `${percent}%`));
}
