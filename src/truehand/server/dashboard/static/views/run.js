// One run's report, and what can be done with it.

import { address, call } from "../api.js";
import { button, empty, h, icon, refill } from "../dom.js";
import { reporting } from "../notices.js";
import { viewer } from "../report/viewer.js";
import { every } from "../timing.js";
import { offerAgain } from "./composer.js";
import { erase, forgetSearch, moveToTrash, restore } from "./history.js";
import { partOf } from "./runlist.js";

// Another process may be doing the run, or may move it, and the event stream says nothing of that.
const REFRESH_MS = 700;
const choices = new Map();

export async function run({ about, item, signal, cameFrom }) {
  // A search is kept for the way back from its own results. It would hide any other run.
  if (cameFrom !== "#/runs" && !cameFrom?.startsWith("#/jobs/")) forgetSearch();
  const path = `/runs/${encodeURIComponent(item)}`;
  const place = h("div");
  if (!choices.has(item)) choices.set(item, {});
  let shown = {};

  async function refresh() {
    const { stamp } = await call("GET", "/dashboard/runs-stamp", { signal });
    if (stamp === shown.stamp && !shown.isRunning) return;
    const { report, trash } = await load(path, signal);
    const state = JSON.stringify([report?.status, report?.steps.length, trash]);
    if (state !== shown.state) refill(place, report ? page(report, trash) : gone());
    shown = { stamp, state, isRunning: report?.status === "running" };
  }

  function page(report, trash) {
    const pictureAt = (name) => address(`${path}/images/${encodeURIComponent(name)}`, { trash });
    const actions = trash ? trashedActions(report, refresh) : keptActions(report, path, about);
    return viewer(report, pictureAt, actions, choices.get(item));
  }

  await refresh();
  every(REFRESH_MS, signal, refresh);
  return place;
}

async function load(path, signal) {
  for (const trash of [false, true]) {
    try {
      return { report: await call("GET", path, { query: { trash }, signal }), trash };
    } catch (error) {
      if (error.status !== 404) throw error;
    }
  }
  return {};
}

function gone() {
  return empty(
    "search",
    "There is no such run",
    "It may have been erased. ",
    h("a", { href: "#/runs" }, "See the others"),
    ".",
  );
}

function keptActions(report, path, about) {
  const goTo = (hash) => () => (location.hash = hash);
  const throwAway = () => moveToTrash(report, goTo("#/runs"), goTo(`#/runs/${report.id}`));
  return [
    report.job !== "" && h("a.button", { href: `#/jobs/${report.job}` }, icon("list"), `${partOf(report)} of its job`),
    about.hasAgent && button("", "again", "Run again", () => offerAgain(report)),
    h("a.button", { href: address(`${path}/export`), download: true }, icon("download"), "Export"),
    report.status !== "running" && button("", "trash", "Move to trash", reporting(throwAway)),
  ];
}

function trashedActions({ id }, refresh) {
  const bringBack = () => restore(id).then(refresh);
  const eraseIt = async () => (await erase("Erase this run for good?", [id])) && (location.hash = "#/trash");
  return [
    h("span.badge.plain", "In the trash"),
    button("", "back", "Restore", reporting(bringBack)),
    button("", "cross", "Erase", reporting(eraseIt)),
  ];
}
