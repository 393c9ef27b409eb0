// One `repeat` job: how far it has got, and its rows.

import { call } from "../api.js";
import { empty, fill, h } from "../dom.js";
import { badge, counted, moment, tally } from "../format.js";
import { every } from "../timing.js";
import { runList, Shelf } from "./runlist.js";

const REFRESH_MS = 1000;
const kept = new Map();

export async function job({ item, signal }) {
  const path = `/dashboard/jobs/${encodeURIComponent(item)}`;
  const heading = h("header.summary");
  let shown = "";

  async function refresh() {
    const fresh = await call("GET", path, { signal });
    if (JSON.stringify(fresh) !== shown) fill(heading, summary(fresh));
    shown = JSON.stringify(fresh);
  }

  await refresh();
  every(REFRESH_MS, signal, refresh);
  if (!kept.has(item)) kept.set(item, {});
  const list = await runList({
    title: h("h2", "Rows"),
    newShelf: () => new Shelf(`${path}/rows`, { cursor: "row" }),
    kept: kept.get(item),
    signal,
    more: "Show more rows",
    nothing: empty("list", "No rows", "Its file had none."),
  });
  return h("article.report.job", heading, h("section", list.content));
}

function summary({ task, status, counts, file, total, started }) {
  return [
    h("h1", task),
    h("p.ending", badge(status), h("span", tally(counts))),
    h("ul.figures", h("li", moment(started)), h("li", `${counted(total, "row")} of ${file}`)),
  ];
}
