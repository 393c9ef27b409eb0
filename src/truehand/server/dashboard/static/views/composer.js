// The task box. What is in it outlasts a visit to another view.

import { call } from "../api.js";
import { h, icon } from "../dom.js";
import { follow, now } from "../feed.js";
import { reporting } from "../notices.js";
import { instructions } from "./instructions.js";

const PIPELINES = { cascade: "Cascade", vision: "Vision", choice: "Choice only" };
let draft = {};
/** The run that the draft started. The box is emptied only if that is verified: any other ending wants another try. */
let started = null;

follow(() => {
  if (!started || now.run?.id !== started.id || now.run.status === "running") return;
  if (now.run.status === "verified" && draft.task === started.task) draft = { ...draft, task: "", expect: "" };
  started = null;
});

/** Fills the box and goes there. The person still presses Run, having seen the options. */
export function offerAgain({ task, pipeline, expect = [], status }) {
  draft = { task, pipeline, expect: expect.join("\n"), dryRun: status === "dry_run" };
  location.hash = "#/";
}

export function composer(about, signal) {
  if (!about.hasAgent) {
    const command = h("code", "truehand start");
    return h("p.card.composer.muted", "This server offers tools only. To give it tasks, start it with ", command, ".");
  }
  const placeholder = "What should Truehand do? For example: open the calculator";
  const task = h("textarea.task", { rows: 1, required: true, placeholder, "aria-label": "Task", "data-first": true });
  const expect = h("textarea.expect", {
    rows: 1,
    placeholder: "text_visible=Saved",
    title: "Checks that must hold afterwards, one a line",
  });
  const pipeline = h(
    "select",
    Object.entries(PIPELINES).map(([value, name]) => h("option", { value }, name)),
  );
  const [dryRun, step] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const start = h("button.primary", icon("play"), "Run");
  pipeline.value = draft.pipeline in PIPELINES ? draft.pipeline : about.pipeline;
  dryRun.checked = Boolean(draft.dryRun);
  step.checked = Boolean(draft.step);

  const remember = () => {
    draft = {
      task: task.value,
      expect: expect.value,
      pipeline: pipeline.value,
      dryRun: dryRun.checked,
      step: step.checked,
    };
  };
  const submit = reporting(async () => {
    if (start.ariaDisabled === "true") return;
    remember();
    const checks = expect.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    const body = {
      task: task.value,
      expect: checks,
      pipeline: pipeline.value,
      dry_run: dryRun.checked,
      step: step.checked,
    };
    started = { id: (await call("POST", "/task", { body })).id, task: body.task };
    // The stream may not have told of the run yet.
    if (now.run?.id !== started.id) start.ariaDisabled = "true";
  });
  const form = h(
    "form.card.composer",
    { onsubmit: (event) => (event.preventDefault(), submit()), oninput: remember },
    h("div.asked", task, start),
    h(
      "div.options",
      h("label", "Pipeline", pipeline),
      h("label", { title: "Decide from the present screen, and send nothing" }, dryRun, "Dry run"),
      h("label", { title: "Ask before each action" }, step, "Step by step"),
      h("label.wide", "Expect", expect),
    ),
    instructions(),
  );
  task.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    start.click();
  });
  const show = () => {
    // A button that is `disabled` would lose the focus.
    start.ariaDisabled = String(!now.status || now.run?.status === "running");
    if (task.value !== (draft.task ?? "")) task.value = draft.task ?? "";
    if (expect.value !== (draft.expect ?? "")) expect.value = draft.expect ?? "";
  };
  follow(show, signal);
  show();
  return form;
}
