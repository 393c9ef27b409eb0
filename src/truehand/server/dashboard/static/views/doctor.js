// The doctor's findings, which the server keeps. The checks move the pointer, so they run only when asked for.

import { call } from "../api.js";
import { button, empty, fill, h } from "../dom.js";
import { badge, forPerson, moment } from "../format.js";
import { reporting } from "../notices.js";
import { every } from "../timing.js";

const REFRESH_MS = 400;
const ADVICE =
  "The checks try each ability, and give a remedy for each fault. They nudge the pointer and may open a browser.";

export async function doctor({ about, signal }) {
  const results = h("div.card", { role: "status" });
  const ask = async (method) => show(await call(method, "/dashboard/doctor"));
  const examine = reporting(() => start.ariaDisabled === "true" || ask("POST"));
  const start = button(".primary", "pulse", "Run the checks", examine);
  let shown = "";

  function show(examination) {
    if (JSON.stringify(examination) === shown) return;
    shown = JSON.stringify(examination);
    start.ariaDisabled = String(examination?.state === "running");
    fill(results, examination ? findings(examination) : empty("pulse", "Not checked yet", ADVICE));
  }

  await ask("GET");
  every(REFRESH_MS, signal, () => ask("GET"));
  return [h("div.heading", h("h1", "Doctor"), start), results, h("p.muted.footnote", `Truehand ${about.version}`)];
}

function findings({ state, started, findings }) {
  const ending = state === "stopped" ? "Stopped before the end. Begun " : "Checked ";
  const headline =
    state === "running"
      ? h("p.working", "Trying each ability")
      : h("p.muted", ending, moment(started, { seconds: true }));
  const row = ({ name, status, detail }) => h("li", badge(status), h("strong", name), h("p", forPerson(detail)));
  return [h("header", headline), h("ul.findings", findings.map(row))];
}
