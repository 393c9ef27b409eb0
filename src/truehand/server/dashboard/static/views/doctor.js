// The doctor's findings. The checks move the pointer, so they run only when asked for.

import { call } from "../api.js";
import { button, empty, fill, h } from "../dom.js";
import { badge } from "../format.js";
import { reporting } from "../notices.js";

let findings = null;

export function doctor({ about }) {
  const results = h("div.card", { role: "status" });
  const start = button(".primary", "pulse", "Run the checks", reporting(examine));

  async function examine() {
    start.disabled = true;
    fill(results, h("div.empty", h("p.working", "Trying each ability")));
    try {
      findings = await call("POST", "/dashboard/doctor");
    } finally {
      start.disabled = false;
      show();
    }
  }

  function show() {
    const advice =
      "The checks try each ability, and give a remedy for each fault. They nudge the pointer and may open a browser.";
    const row = ({ name, status, detail }) => h("li", badge(status), h("strong", name), h("p", detail));
    fill(results, findings ? h("ul.findings", findings.map(row)) : empty("pulse", "Not checked yet", advice));
  }

  show();
  return [h("div.heading", h("h1", "Doctor"), start), results, h("p.muted.footnote", `Truehand ${about.version}`)];
}
