// Recording a skill on a virtual desktop: the form that starts it, and the steps as they are understood.

import { call } from "../api.js";
import { button, empty, fill, h, icon } from "../dom.js";
import { badge } from "../format.js";
import { notify, reporting } from "../notices.js";
import { every } from "../timing.js";
import { inputSent } from "./remote.js";

const PATH = "/dashboard/recording";
const REFRESH_MS = 700;
/** What the person should know of each skill that this tab has recorded, by its id. */
export const notesOn = new Map();
let draft = "";

export function recordingForm() {
  const task = h("input.task", {
    required: true,
    placeholder: 'Add "Ada" to the list',
    "aria-label": "The task to record",
    oninput: () => (draft = task.value),
  });
  task.value = draft;
  const start = reporting(async () => {
    await call("POST", PATH, { body: { task: task.value } });
    location.hash = "#/";
  });
  return h(
    "form.card.composer",
    { onsubmit: (event) => (event.preventDefault(), start()) },
    h("div.asked", task, h("button", icon("pointer"), "Record")),
    h("p.muted", "Open the app in Live first. Then name the task, with what will vary in quotes, and do it once."),
  );
}

const keep = reporting(async () => {
  await inputSent();
  const { id, notes } = await call("PUT", PATH);
  draft = "";
  notesOn.set(id, notes);
  location.hash = `#/skills/${id}`;
});

const discard = reporting(async () => {
  await call("DELETE", "/dashboard/takeover");
  notify("Recording is off, and nothing was kept.");
});

export function recordingBanner() {
  return h(
    "section.banner",
    { "aria-label": "Recording" },
    h(
      "span",
      h("strong", "Recording your keys and clicks in the picture. "),
      h("span.muted.for-keyboard", "F6 leaves the picture."),
    ),
    h(
      "div.actions",
      button("", null, "Discard", discard),
      Object.assign(button(".primary", "check", "Keep as a skill", keep), { id: "hand-back" }),
    ),
  );
}

/** The content of Live's card of steps, kept current for as long as it is in the page. */
export function recordedSteps(task, signal) {
  const steps = h("div.scroller", empty("pointer", "Do the task once", "Slips and stray clicks are left out."));
  let shown = "";
  every(REFRESH_MS, signal, async () => {
    if (!steps.isConnected) return;
    const { lines } = await call("GET", PATH, { signal });
    if (lines.join() === shown) return;
    shown = lines.join();
    const items = lines.map((line) => h("li.step", h("p.said.whole", line)));
    fill(steps, h("ol.steps", items)).scrollTop = steps.scrollHeight;
  });
  return [h("header", h("h2.clamped", { title: task }, task), badge("recording")), steps];
}
