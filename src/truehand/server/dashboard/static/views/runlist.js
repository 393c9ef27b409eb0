// A list of runs that is searched by what it shows, and keeps up with every process.

import { call } from "../api.js";
import { button, empty, h, refill } from "../dom.js";
import { badge, counted, dollars, duration, forPerson, moment, tally, words } from "../format.js";
import { reporting } from "../notices.js";
import { matches, searchBox } from "../search.js";
import { every } from "../timing.js";

const PAGE = 50;
const FETCHED_AT_ONCE = 200;
const REFRESH_MS = 1000;
const STATUSES = [
  ...["verified", "unverified", "failed", "unsure", "needs_approval"],
  ...["stopped", "interrupted", "dry_run", "running", "pending"],
];

/** `kept` holds the search, the status and how far the list was opened, from one visit to the next. */
export async function runList({ title, newShelf, kept, signal, nothing, actions, forAll, more = "Show older runs" }) {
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
    const rest = runs.length > wanted && button(".quiet.more", null, more, showMore);
    const rows = runs.slice(0, wanted).map((run) => row(run, actions?.(run, reload)));
    const none = isFiltered ? empty("search", "No run matches", "Try fewer words, or any status.") : nothing;
    if (forAll) forAll.hidden = !rows.length || isFiltered;
    refill(results, rows.length ? [h("ul.runs", rows), rest] : none);
  }

  async function reload() {
    const { stamp } = await call("GET", "/dashboard/runs-stamp");
    if (stamp !== shelf?.stamp || shelf.hasRunning) shelf = Object.assign(newShelf(), { stamp });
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
  const search = searchBox("Search", "Search", kept, filter);
  return { reload, content: [h("div.heading", title, search, status, forAll), results] };
}

/** The summaries of the history, the trash or a job, fetched only as far as a search needs them. */
export class Shelf {
  #runs = [];
  #isWhole = false;
  #fetching = null;

  /** `cursor` names the field by which the server knows where the next page begins. */
  constructor(path, { cursor = "id", ...query } = {}) {
    Object.assign(this, { path, cursor, query });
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
    const page = await call("GET", this.path, { query: { ...this.query, limit } });
    this.query.before = page.at(-1)?.[this.cursor];
    const fresh = page.filter((run) => !(run.counts && this.#runs.some((other) => other.job === run.job)));
    const message = (run) => (run.counts ? `${tally(run.counts)}, from ${run.file}` : run.message);
    this.#runs.push(...fresh.map((run) => ({ ...run, message: message(run), date: moment(run.started)?.textContent })));
    this.#isWhole = page.length < limit;
  }
}

function fits(run, { search = "", status }) {
  if (status && run.status !== status && !run.counts?.[status]) return false;
  if (search.trim().length > 5 && run.id.startsWith(search.trim())) return true;
  // A message may say "could not be verified", so a status's name is looked for in the status and the task alone.
  const usesMessage = run.counts || !STATUSES.includes(search.trim().toLowerCase());
  return matches(search, run.task, words(run.status), run.status, run.date, partOf(run), usesMessage ? run.message : "");
}

/** Which part of a job a run is, if any. */
export function partOf({ row }) {
  return row === undefined ? "" : row ? `Row ${row}` : "Setup";
}

function row(run, actions) {
  const isReadable = run.task !== "";
  const href = run.counts ? `#/jobs/${run.job}` : `#/runs/${run.id}`;
  const title = [partOf(run), run.task].filter(Boolean).join(": ");
  const name = isReadable ? h("a.name", { href, title }, title) : h("span.name", title || run.id);
  const figures = run.counts
    ? [counted(run.total, "row")]
    : isReadable && [counted(run.steps, "step"), duration(run.seconds), run.cost_usd > 0 && dollars(run.cost_usd)];
  const message = forPerson(run.message);
  return h(
    "li",
    { "data-key": run.counts ? run.job : run.id || run.row },
    badge(run.status),
    h("div.what", name, h("p.muted", { title: message }, message)),
    h("div.when", isReadable && [moment(run.started), h("p.muted", figures.filter(Boolean).join(" · "))]),
    actions && h("div.actions", actions),
  );
}

/** A button of a row, which shrinks to its icon on a narrow screen. */
export function rowAction(symbol, label, handler) {
  const control = button(".quiet", symbol, label, reporting(handler));
  control.title = control.ariaLabel = label;
  return control;
}
