// The newest tool calls, from every process of this user.

import { call } from "../api.js";
import { button, empty, fill, h, icon } from "../dom.js";
import { badge, duration, inBrief, moment } from "../format.js";
import { reporting } from "../notices.js";

const COLUMNS = ["Time", "From", "Call", "Result", "Took"];

export async function audit({ signal }) {
  const filter = h("input", {
    type: "search",
    placeholder: "Filter the entries",
    "aria-label": "Filter",
    "data-first": true,
  });
  const results = h("div.card");
  let entries = [];

  function show() {
    const wanted = filter.value.trim().toLowerCase();
    const rows = entries
      .filter((entry) => JSON.stringify(Object.values(entry)).toLowerCase().includes(wanted))
      .map(row);
    const none = entries.length
      ? empty("search", "No entry matches", "Try a tool's name, or a result such as blocked.")
      : empty("list", "No tool has been called yet", "Every call is listed here, whoever made it.");
    fill(
      results,
      rows.length
        ? h(
            "table.audit",
            h(
              "thead",
              h(
                "tr",
                COLUMNS.map((name) => h("th", name)),
              ),
            ),
            h("tbody", rows),
          )
        : none,
    );
  }

  async function load() {
    entries = await call("GET", "/dashboard/audit", { signal });
    show();
  }

  filter.addEventListener("input", show);
  await load();
  return [
    h(
      "div.heading",
      h("h1", "Audit log"),
      h("label.search", icon("search"), filter),
      button("", "again", "Refresh", reporting(load)),
    ),
    results,
    h("p.muted.footnote", "The newest 500 entries. Of typed text, only the length is kept."),
  ];
}

function row({ time, origin, tool, args, result, seconds }) {
  return h(
    "tr",
    h("td", moment(time, { seconds: true })),
    h("td", origin),
    h("td.call", h("code", tool), " ", h("span.muted", inBrief(args))),
    h("td", badge(result)),
    h("td", seconds > 0 && duration(seconds)),
  );
}
