// The history and the trash: the same searchable list, with other things to do to a run.

import { call } from "../api.js";
import { button, empty, fill, h, icon } from "../dom.js";
import { follow } from "../feed.js";
import { badge, counted, dollars, duration, moment } from "../format.js";
import { confirmErasing, notify, reporting } from "../notices.js";
import { offerAgain } from "./composer.js";

const PAGE = 50;
const TYPING_MS = 150;

export async function history({ about, signal }) {
  const list = runList({
    title: "History",
    nothing: empty(
      "list",
      "No runs yet",
      "Every task leaves a report here. ",
      h("a", { href: "#/" }, "Give the first one"),
      ".",
    ),
    actions: (run, reload) => [
      about.hasAgent &&
        run.task !== "" &&
        action("again", "Run again", async () => offerAgain(await call("GET", `/runs/${run.id}`))),
      run.status !== "running" && action("trash", "Move to trash", () => moveToTrash(run.id, reload).then(reload)),
    ],
  });
  follow((kind) => kind === "run" && reporting(list.reload)(), signal);
  await list.reload();
  return list.content;
}

export async function trash() {
  const erase = async (question, ids) => {
    if (!(await confirmErasing(question))) return;
    for (const id of ids) await call("DELETE", `/runs/${id}`);
    notify(`Erased ${counted(ids.length, "run")}.`);
    await list.reload();
  };
  const emptyAll = async () => {
    const ids = (await fetchRuns({ trash: true }, Infinity)).map((run) => run.id);
    await erase(`Erase ${counted(ids.length, "run")} for good?`, ids);
  };
  const list = runList({
    title: "Trash",
    trash: true,
    forAll: button("", "trash", "Empty the trash", reporting(emptyAll)),
    nothing: empty(
      "trash",
      "The trash is empty",
      "Runs that you throw away wait here until you bring them back or erase them.",
    ),
    actions: (run, reload) => [
      action("back", "Restore", async () => {
        await call("POST", `/runs/${run.id}/restore`);
        notify("The run is back in the history.");
        await reload();
      }),
      action("cross", "Erase", () => erase("Erase this run for good?", [run.id])),
    ],
  });
  await list.reload();
  return list.content;
}

export async function moveToTrash(id, onUndone) {
  await call("POST", `/runs/${id}/trash`);
  notify("Moved to the trash.", { undo: () => call("POST", `/runs/${id}/restore`).then(onUndone) });
}

function runList({ title, trash = false, nothing, actions, forAll }) {
  const search = h("input", {
    type: "search",
    placeholder: "Search tasks and results",
    "aria-label": "Search",
    "data-first": true,
  });
  const results = h("div.card");
  let wanted = PAGE;
  let asked = 0;
  let typing;

  async function reload() {
    const turn = ++asked;
    const runs = await fetchRuns({ trash, search: search.value }, wanted + 1);
    if (turn !== asked) return;
    const focused = [...results.querySelectorAll("li")].findIndex((row) => row.contains(document.activeElement));
    const more = button(
      ".quiet.more",
      null,
      "Show older runs",
      reporting(() => ((wanted += PAGE), reload())),
    );
    const rows = runs.slice(0, wanted).map((run) => row(run, !trash, actions(run, reload)));
    const none = search.value.trim()
      ? empty("search", "No run matches", "Every word must be in the task, its status or its result.")
      : nothing;
    fill(results, rows.length ? [h("ul.runs", rows), runs.length > wanted && more] : none);
    if (forAll) forAll.hidden = !rows.length || search.value !== "";
    // The keyboard keeps its place when a row goes.
    if (focused >= 0) ((rows[focused] ?? rows.at(-1))?.querySelector("a, button") ?? search).focus();
  }

  search.addEventListener("input", () => {
    wanted = PAGE;
    clearTimeout(typing);
    typing = setTimeout(reporting(reload), TYPING_MS);
  });
  return {
    reload,
    content: [h("div.heading", h("h1", title), h("label.search", icon("search"), search), forAll), results],
  };
}

async function fetchRuns(filter, count) {
  const runs = [];
  while (runs.length < count) {
    const query = { ...filter, limit: Math.min(count - runs.length, 1000), before: runs.at(-1)?.id ?? "" };
    const page = await call("GET", "/runs", { query });
    runs.push(...page);
    if (page.length < query.limit) break;
  }
  return runs;
}

function row(run, canOpen, actions) {
  const isReadable = run.task !== "";
  const name =
    isReadable && canOpen ? h("a.name", { href: `#/runs/${run.id}` }, run.task) : h("span.name", run.task || run.id);
  const figures = [counted(run.steps, "step"), duration(run.seconds), run.cost_usd > 0 && dollars(run.cost_usd)];
  return h(
    "li",
    badge(run.status),
    h("div.what", name, h("p.muted", { title: run.message }, run.message)),
    h("div.when", isReadable && [moment(run.started), h("p.muted", figures.filter(Boolean).join(" · "))]),
    h("div.actions", actions),
  );
}

function action(symbol, label, handler) {
  const control = button(".quiet", symbol, label, reporting(handler));
  control.title = control.ariaLabel = label;
  return control;
}
