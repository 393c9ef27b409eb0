// A list of runs that is searched by what it shows, and keeps up with every process.

import { call } from "../api.js";
import { button, empty, h, refill } from "../dom.js";
import { badge, counted, dollars, duration, forPerson, moment, words } from "../format.js";
import { reporting } from "../notices.js";
import { matches, searchBox } from "../search.js";
import { every } from "../timing.js";

const PAGE = 50;
const FETCHED_AT_ONCE = 200;
const REFRESH_MS = 1000;
const STATUSES = [
  ...["verified", "unverified", "failed", "unsure", "needs_approval"],
  ...["stopped", "interrupted", "dry_run", "running"],
];

/** `kept` holds the search, the status and how far the list was opened, from one visit to the next. */
export async function runList({ title, trash = false, kept, signal, nothing, actions, forAll }) {
  const results = h("div.card");
  let shelf = null;
  let latestTurn = 0;
  let shown = "";

  async function show() {
    const turn = ++latestTurn;
    const wanted = (kept.wanted ??= PAGE);
    const runs = await shelf.first(wanted + 1, (run) => fits(run, kept));
    const isFiltered = Boolean(kept.search?.trim() || kept.status);
    const state = JSON.stringify([runs, wanted, isFiltered]);
    if (turn !== latestTurn || state === shown) return;
    shown = state;
    const showMore = reporting(() => ((kept.wanted += PAGE), show()));
    const more = runs.length > wanted && button(".quiet.more", null, "Show older runs", showMore);
    const rows = runs.slice(0, wanted).map((run) => row(run, actions(run, reload)));
    const none = isFiltered ? empty("search", "No run matches", "Try fewer words, or any status.") : nothing;
    if (forAll) forAll.hidden = !rows.length || isFiltered;
    refill(results, rows.length ? [h("ul.runs", rows), more] : none);
  }

  async function reload() {
    const { stamp } = await call("GET", "/dashboard/runs-stamp");
    if (stamp !== shelf?.stamp || shelf.hasRunning) shelf = new Shelf(trash, stamp);
    await show();
  }

  const filter = () => {
    kept.wanted = PAGE;
    reporting(show)();
  };
  const status = h(
    "select",
    { "aria-label": "Status", onchange: () => ((kept.status = status.value), filter()) },
    h("option", { value: "" }, "Any status"),
    STATUSES.map((value) => h("option", { value }, words(value))),
  );
  status.value = kept.status ?? "";
  await reload();
  every(REFRESH_MS, signal, reload);
  const search = searchBox("Search", "Search tasks, results and dates", kept, filter);
  return { reload, content: [h("div.heading", h("h1", title), search, status, forAll), results] };
}

/** The summaries in the history or the trash, newest first, fetched only as far as a search needs them. */
export class Shelf {
  #runs = [];
  #isWhole = false;
  #fetching = null;

  constructor(trash, stamp) {
    Object.assign(this, { trash, stamp });
  }

  get hasRunning() {
    return this.#runs.some((run) => run.status === "running");
  }

  async first(count, isWanted = () => true) {
    for (;;) {
      const found = this.#runs.filter(isWanted);
      if (found.length >= count || this.#isWhole) return found.slice(0, count);
      await (this.#fetching ??= this.#fetchMore().finally(() => (this.#fetching = null)));
    }
  }

  async #fetchMore() {
    const limit = this.#runs.length ? FETCHED_AT_ONCE : PAGE + 1;
    const page = await call("GET", "/runs", {
      query: { trash: this.trash, limit, before: this.#runs.at(-1)?.id ?? "" },
    });
    this.#runs.push(...page.map((run) => ({ ...run, date: moment(run.started)?.textContent ?? "" })));
    this.#isWhole = page.length < limit;
  }
}

function fits(run, { search = "", status }) {
  if (status && run.status !== status) return false;
  if (search.trim().length > 5 && run.id.startsWith(search.trim())) return true;
  // A message may say "could not be verified", so a status's name is looked for in the status and the task alone.
  const namesStatus = STATUSES.includes(search.trim().toLowerCase());
  return matches(search, run.task, words(run.status), run.status, run.date, namesStatus ? "" : run.message);
}

function row(run, actions) {
  const isReadable = run.task !== "";
  const name = isReadable ? h("a.name", { href: `#/runs/${run.id}` }, run.task) : h("span.name", run.id);
  const figures = [counted(run.steps, "step"), duration(run.seconds), run.cost_usd > 0 && dollars(run.cost_usd)];
  const message = forPerson(run.message);
  return h(
    "li",
    { "data-key": run.id },
    badge(run.status),
    h("div.what", name, h("p.muted", { title: message }, message)),
    h("div.when", isReadable && [moment(run.started), h("p.muted", figures.filter(Boolean).join(" · "))]),
    h("div.actions", actions),
  );
}

/** A button of a row, which shrinks to its icon on a narrow screen. */
export function rowAction(symbol, label, handler) {
  const control = button(".quiet", symbol, label, reporting(handler));
  control.title = control.ariaLabel = label;
  return control;
}
