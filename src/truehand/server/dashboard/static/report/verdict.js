// The verifier's verdict, with the criteria, evidence and signals that it rests on.

import { h } from "../dom.js";
import { badge, forPerson, words } from "../format.js";

// The other signals only say whether something changed, which is neither good nor bad.
const WELCOME = new Map([
  ["task_assertions", true],
  ["new_errors", false],
]);
const BASES = { checks: "Judged by code alone", model: "Judged by an independent model, on cited evidence" };
const NO_VERDICT = {
  running: "The verifier judges once the task is claimed done.",
  dry_run: "Nothing was sent, so there was nothing to judge.",
};

export function verdictCard({ verdict, status, expect }) {
  const body = verdict
    ? grounds(verdict)
    : h("p.reason.muted", NO_VERDICT[status] ?? "The run ended before the task was claimed done.");
  const expected =
    expect.length > 0 &&
    h(
      "p.reason.expected",
      h("span.muted", "Expected"),
      expect.map((check) => h("code", check)),
    );
  const basis = verdict?.basis && h("span.muted.basis", BASES[verdict.basis] ?? words(verdict.basis));
  const header = h("header", h("h2", "Verdict"), basis || null, verdict && badge(verdict.status));
  return h("section.card.verdict", header, expected, body);
}

function grounds({ reason, signals, criteria = [], vetoes = [] }) {
  const rows = [...vetoes.map(vetoRow), ...criteria.map(criterionRow)];
  return [
    h("p.reason", forPerson(reason)),
    rows.length > 0 && h("ul.criteria", rows),
    h("ul.signals", signals.map(signalRow)),
  ];
}

function vetoRow(text) {
  return h("li", h("span.sign.bad", "Veto"), h("strong", text));
}

function criterionRow({ text, met, detail, citations }) {
  const [tone, sign] = met === null ? ["doubt", "Unknown"] : met ? ["good", "Met"] : ["bad", "Not met"];
  return h(
    "li",
    h(`span.sign.${tone}`, sign),
    h("strong", text),
    detail !== "" && h("p.muted", detail),
    citations.map(({ source, quote }) => h("figure", h("blockquote", quote), h("figcaption.muted", source))),
  );
}

function signalRow({ name, value, detail }) {
  const judged = WELCOME.has(name) ? (value === WELCOME.get(name) ? "good" : "bad") : value ? "busy" : "plain";
  const sign = value === null ? h("span.sign.doubt", "Unknown") : h(`span.sign.${judged}`, value ? "Yes" : "No");
  return h(name === "task_assertions" ? "li.wide" : "li", h("strong", words(name)), sign, h("p.muted", detail));
}
