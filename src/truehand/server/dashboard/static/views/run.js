// One run's report, and what can be done with it.

import { address, call } from "../api.js";
import { button, fill, h, icon } from "../dom.js";
import { reporting } from "../notices.js";
import { viewer } from "../report/viewer.js";
import { offerAgain } from "./composer.js";
import { moveToTrash } from "./history.js";

// A run may be another process's, of which the event stream says nothing.
const UNDER_WAY_MS = 700;

export async function run({ about, item, signal }) {
  const path = `/runs/${encodeURIComponent(item)}`;
  const place = h("div");
  const choice = {};
  let shown = "";

  async function refresh() {
    const report = await call("GET", path, { signal });
    const state = `${report.status} ${report.steps.length}`;
    if (state !== shown) {
      const pictureAt = (name) => address(`${path}/images/${encodeURIComponent(name)}`);
      fill(place, viewer(report, pictureAt, actions(report, path, about), choice));
    }
    shown = state;
    if (report.status === "running") setTimeout(reporting(refresh), UNDER_WAY_MS);
  }

  await refresh();
  return place;
}

function actions(report, path, about) {
  const throwAway = async () => {
    await moveToTrash(report.id, () => (location.hash = `#/runs/${report.id}`));
    location.hash = "#/runs";
  };
  return [
    about.hasAgent && button("", "again", "Run again", () => offerAgain(report)),
    h("a.button", { href: address(`${path}/export`), download: true }, icon("download"), "Export"),
    report.status !== "running" && button("", "trash", "Move to trash", reporting(throwAway)),
  ];
}
