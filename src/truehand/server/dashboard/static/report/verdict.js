// The verifier's verdict, with each signal that it rests on.

import { h } from "../dom.js";
import { badge, words } from "../format.js";

// The other signals only say whether something changed, which is neither good nor bad.
const WELCOME = new Map([
  ["task_assertions", true],
  ["new_errors", false],
]);
const NO_VERDICT = {
  running: "The verifier judges once the task is claimed done.",
  dry_run: "Nothing was sent, so there was nothing to judge.",
};

export function verdictCard({ verdict, status, expect }) {
  const body = verdict
    ? [h("p.reason", verdict.reason), h("ul.signals", verdict.signals.map(signalRow))]
    : h("p.reason.muted", NO_VERDICT[status] ?? "The run ended before the task was claimed done.");
  const expected =
    expect.length > 0 &&
    h(
      "p.reason.expected",
      h("span.muted", "Expected"),
      expect.map((check) => h("code", check)),
    );
  return h("section.card.verdict", h("header", h("h2", "Verdict"), verdict && badge(verdict.status)), expected, body);
}

function signalRow({ name, value, detail }) {
  const judged = WELCOME.has(name) ? (value === WELCOME.get(name) ? "good" : "bad") : value ? "busy" : "plain";
  const sign = value === null ? h("span.sign.doubt", "Unknown") : h(`span.sign.${judged}`, value ? "Yes" : "No");
  return h(name === "task_assertions" ? "li.wide" : "li", h("strong", words(name)), sign, h("p.muted", detail));
}
