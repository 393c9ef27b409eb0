// A whole report: a filmstrip, the steps, the screen before and after the chosen one, and the verdict.
// It asks nothing of the server, so an exported file shows the same thing.

import { empty, fill, h } from "../dom.js";
import { badge, counted, dollars, duration, forPerson, moment, tone } from "../format.js";
import { stepDetails } from "./details.js";
import { outcomeOf, stepLine } from "./steps.js";
import { verdictCard } from "./verdict.js";

const SIDES = { both: "Side by side", before: "Before", after: "After" };

/** `pictureAt(name)` gives an image's address. `choice` holds what is selected, and may be passed again. */
export function viewer(report, pictureAt, actions, choice = {}) {
  const picture = (name, alt) => {
    const src = name && pictureAt(name);
    return src ? h("img", { src, alt, loading: "lazy" }) : h("span.missing", "No picture");
  };
  const middle = report.steps.length ? trace(report, picture, choice) : stepless(report, picture);
  return h("article.report", summary(report, actions), middle, verdictCard(report));
}

function stepless({ status, final_image }, picture) {
  const why = status === "running" ? "The first is being decided." : "None was recorded before the run ended.";
  return h(
    "section.card.stepless",
    empty("list", "No steps", why),
    final_image && picture(final_image, "The screen at the end"),
  );
}

function summary(report, actions) {
  const tokens = [...report.steps, report.verdict]
    .map((spender) => (spender?.tokens?.input ?? 0) + (spender?.tokens?.output ?? 0))
    .reduce((sum, count) => sum + count);
  const figures = [
    moment(report.started),
    report.pipeline && `${report.pipeline} pipeline`,
    `${counted(report.steps.length, "step")} in ${duration(report.seconds)}`,
    tokens > 0 && counted(tokens, "token"),
    dollars(report.cost_usd),
    h("code", report.id),
  ];
  return h(
    "header.summary",
    h("h1", report.task),
    h("div.actions", actions),
    h("p.ending", badge(report.status), h("span", forPerson(report.message))),
    report.answer && h("p.answer", h("span.muted", "Answer "), report.answer),
    h(
      "ul.figures",
      figures.filter(Boolean).map((figure) => h("li", figure)),
    ),
  );
}

function trace({ steps, final_image, status }, picture, choice) {
  const pick = (index) => ({ type: "button", "data-key": index, onclick: () => select(index) });
  const frames = steps.map((step, index) => {
    const attributes = { ...pick(index), "aria-label": `Picture of step ${step.n}` };
    return h(
      `button.still.${tone(outcomeOf(step))}`,
      attributes,
      picture(step.image, ""),
      h("span", `${step.n}  ${step.tool}`),
    );
  });
  const toEnd = { type: "button", tabindex: -1, onclick: () => select(steps.length - 1, "after") };
  const last = final_image && h("button.still.plain", toEnd, picture(final_image, ""), h("span", "End"));
  const lines = steps.map((step, index) => h("button.step", pick(index), stepLine(step)));
  const sides = Object.entries(SIDES).map(([side, name]) =>
    h("button", { type: "button", value: side, onclick: () => select(choice.index, side) }, name),
  );
  const [title, stage, details] = [h("h2"), h("div.stage"), h("div.details")];

  function select(index, side = choice.side ?? "both") {
    Object.assign(choice, { index, side });
    for (const group of [frames, lines]) {
      group.forEach((control, place) =>
        Object.assign(control, { ariaCurrent: String(place === index), tabIndex: place === index ? 0 : -1 }),
      );
      reveal(group[index]);
    }
    for (const control of sides) control.ariaPressed = String(control.value === side);
    const step = steps[index];
    const next = steps[index + 1];
    const figure = (own, name, note) => {
      const zoom = { onclick: () => select(index, side === own ? "both" : own) };
      return h("figure", zoom, picture(name, `${SIDES[own]} step ${step.n}`), h("figcaption", SIDES[own], note));
    };
    const before = figure("before", step.image, step.point && ", with a ring where the pointer went");
    const after = figure("after", next ? next.image : final_image, next?.point && ` (the ring is step ${next.n}'s)`);
    fill(title, `Step ${step.n} of ${steps.length}`);
    fill(stage, side !== "after" && before, side !== "before" && after);
    fill(details, stepDetails(step));
  }

  const arrowsIn = (group) => (event) => {
    const { index } = choice;
    const moves = {
      ArrowLeft: index - 1,
      ArrowUp: index - 1,
      ArrowRight: index + 1,
      ArrowDown: index + 1,
      Home: 0,
      End: steps.length - 1,
    };
    const next = moves[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    if (!steps[next]) return;
    select(next);
    group[next].focus({ preventScroll: true });
  };

  const content = [
    h("div.filmstrip", { role: "group", "aria-label": "Filmstrip", onkeydown: arrowsIn(frames) }, frames, last),
    h(
      "div.card.trace",
      h("div.rail", h("div.steps", { role: "group", "aria-label": "Steps", onkeydown: arrowsIn(lines) }, lines)),
      h(
        "section.inspector",
        h("header", title, h("div.segments", { role: "group", "aria-label": "Pictures" }, sides)),
        stage,
        details,
      ),
    ),
  ];
  // A reader comes for what went wrong, which in a run that ended badly is at its end.
  const endedWell = ["verified", "dry_run", "running"].includes(status);
  const lastFault = steps.findLastIndex((step) => tone(outcomeOf(step)) === "bad");
  select(choice.index ?? (endedWell ? Math.max(0, lastFault) : steps.length - 1));
  // The lists can scroll only once they are on the page.
  const onPage = new ResizeObserver(() => {
    if (!content[0].isConnected) return;
    onPage.disconnect();
    for (const group of [frames, lines]) reveal(group[choice.index]);
  });
  onPage.observe(content[0]);
  return content;
}

/** Scrolls its own list only, never the page. */
function reveal(control) {
  const list = control.parentElement;
  if (!list) return;
  const [inner, outer] = [control.getBoundingClientRect(), list.getBoundingClientRect()];
  const beyond = (start, end) => Math.min(0, inner[start] - outer[start]) + Math.max(0, inner[end] - outer[end]);
  list.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}
