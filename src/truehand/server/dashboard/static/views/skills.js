// The skills that have been learned: a list of them, and the steps of one.

import { call } from "../api.js";
import { button, empty, h, refill } from "../dom.js";
import { badge, counted, forPerson, inBrief, moment } from "../format.js";
import { confirmErasing, notify, reporting } from "../notices.js";
import { matches, searchBox } from "../search.js";
import { every } from "../timing.js";
import { offerAgain } from "./composer.js";
import { notesOn, recordingForm } from "./recording.js";
import { rowAction } from "./runlist.js";

const REFRESH_MS = 2000;
const kept = {};

export async function skills({ about, signal }) {
  const results = h("div.card");
  let all = null;

  function show() {
    const rows = all.filter((each) => matches(kept.search, each.title, each.id)).map((each) => row(each, reload));
    const none = all.length
      ? empty("search", "No skill matches", "Try a word of its task.")
      : empty("again", "No skills yet", "A recording, or a model's verified run, becomes one. It then needs no model.");
    refill(results, rows.length ? h("ul.runs.skills", rows) : none);
  }

  async function reload() {
    const fresh = await call("GET", "/dashboard/skills", { signal });
    if (JSON.stringify(fresh) === JSON.stringify(all)) return;
    all = fresh;
    show();
  }

  await reload();
  every(REFRESH_MS, signal, reload);
  const heading = h("div.heading", h("h1", "Skills"), searchBox("Search", "Search the skills", kept, show));
  return [heading, about.canRecord && recordingForm(), results];
}

export async function skill({ about, item, signal }) {
  const path = `/dashboard/skills/${encodeURIComponent(item)}`;
  const { title, learned, steps, proof, is_recorded } = await call("GET", path, { signal });
  const remove = async () => (await forget(item)) && (location.hash = "#/skills");
  const figures = [
    [is_recorded ? "Recorded " : "Learned ", moment(learned)],
    counted(steps.length, "step"),
    h("code", item),
  ];
  const checks = proof.map(({ kind, target, value }) => h("code", `${kind}${target ? `:${target}` : ""}=${value}`));
  return h(
    "article.report",
    h(
      "header.summary",
      h("h1", title),
      h(
        "div.actions",
        about.hasAgent && button("", "play", "Use", () => offerAgain({ task: title })),
        button("", "trash", "Delete", reporting(remove)),
      ),
      /\{\d+\}/.test(title) && h("p.muted", "A number in braces stands for any value."),
      checks.length > 0 && h("p.proof", h("span.muted", "A replay is proved by"), checks),
      notesOn.get(item)?.map((note) => h("p.ending", badge("note"), h("span", forPerson(note)))),
      h(
        "ul.figures",
        figures.map((figure) => h("li", figure)),
      ),
    ),
    h("ol.card.steps", steps.map(skillStep)),
  );
}

function row({ id, title, steps, learned, fault }, reload) {
  const name = fault ? h("span.name", id) : h("a.name", { href: `#/skills/${id}` }, title);
  return h(
    "li",
    { "data-key": id },
    h("div.what", name, fault && h("p.muted", { title: fault }, fault)),
    h("div.when", fault ? badge("damaged") : [moment(learned), h("p.muted", counted(steps, "step"))]),
    h(
      "div.actions",
      rowAction("trash", "Delete", () => forget(id).then(reload)),
    ),
  );
}

function skillStep({ tool, args, target, window, question }, index) {
  const parts = [
    target && `${target.role} “${target.name}”`,
    target?.beside && `beside “${target.beside}”`,
    // A stored text doubles its own braces, to tell them from the places for values.
    inBrief(args).replaceAll("{{", "{"),
    window && `in “${window.title || window.app}”`,
  ];
  return h(
    "li.step",
    h(
      "span.line",
      h("span.number", String(index + 1)),
      h("code.tool-name", tool),
      question ? badge("asks_first") : null,
    ),
    h("p.said.whole", parts.filter(Boolean).join(" ")),
  );
}

/** Gives whether the person agreed. */
async function forget(id) {
  if (!(await confirmErasing("Delete this skill?"))) return false;
  await call("DELETE", `/dashboard/skills/${id}`);
  notify("The skill is deleted.");
  return true;
}
