// The newest tool calls, from every process of this user.

import { call } from "../api.js";
import { empty, fill, h } from "../dom.js";
import { badge, duration, inBrief, moment } from "../format.js";
import { matches, searchBox } from "../search.js";
import { every } from "../timing.js";

const COLUMNS = ["Time", "From", "Call", "Result", "Took"];
const REFRESH_MS = 2000;
const kept = {};

export async function audit({ signal }) {
  const results = h("div.card");
  let rows = [];
  let loaded = "";

  function show() {
    const textsOf = (row) => [...row.cells].map((cell) => cell.textContent);
    const found = rows.filter((row) => matches(kept.search, row.dataset.result, ...textsOf(row)));
    const head = h(
      "tr",
      COLUMNS.map((name) => h("th", name)),
    );
    const none = rows.length
      ? empty("search", "No entry matches", "Try a tool's name, or a result such as blocked.")
      : empty("list", "No tool has been called yet", "Every call is listed here, whoever made it.");
    fill(results, found.length ? h("table.audit", h("thead", head), h("tbody", found)) : none);
  }

  async function load() {
    const entries = await call("GET", "/dashboard/audit", { signal });
    if (JSON.stringify(entries) === loaded) return;
    loaded = JSON.stringify(entries);
    rows = entries.map(row);
    show();
  }

  await load();
  every(REFRESH_MS, signal, load);
  return [
    h("div.heading", h("h1", "Audit log"), searchBox("Filter", "Filter the entries", kept, show)),
    results,
    h("p.muted.footnote", "The newest 500 entries. Of typed text, only the length is kept."),
  ];
}

function row({ time, origin, tool, args, result, seconds }) {
  return h(
    "tr",
    { "data-result": result },
    h("td", moment(time, { seconds: true })),
    h("td", origin),
    h("td.call", h("code", tool), " ", h("span.muted", inBrief(args))),
    h("td", badge(result)),
    h("td", seconds > 0 && duration(seconds)),
  );
}
