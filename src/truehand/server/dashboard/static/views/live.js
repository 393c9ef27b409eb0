// Give a task, and watch it: the desktop beside the steps as they arrive.

import { empty, fill, h } from "../dom.js";
import { follow, now } from "../feed.js";
import { badge, counted, duration } from "../format.js";
import { stepLine } from "../report/steps.js";
import { composer } from "./composer.js";
import { screen } from "./screen.js";

export function live({ about, signal }) {
  const progress = h("section.card.progress", { "aria-label": "Steps" });
  const [heading, steps, foot] = [h("header"), h("ol.steps"), h("footer")];
  const scroller = h("div.scroller", steps);

  function show(kind) {
    const { run } = now;
    if (!run) {
      const advice = about.hasAgent
        ? "Give one above. Each step shows here, with what it was seen to do."
        : "Tool calls are in the audit log.";
      fill(progress, h("header", h("h2", "Steps")), empty("list", "No task yet", advice));
      return;
    }
    if (!progress.contains(scroller)) fill(progress, heading, scroller, foot);
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
    if (kind !== "status") {
      fill(heading, h("h2.clamped", { title: run.task }, run.task), badge(run.status));
      fill(
        steps,
        now.steps.map((step) => h("li.step", stepLine(step), said(step))),
      );
    }
    if (run.status === "running") fill(foot, h("p.working", doing(now.status)));
    else if (kind !== "status") fill(foot, ending(run));
    if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
  }

  follow(show, signal);
  show("run");
  return [h("h1.unseen", "Live"), composer(about, signal), h("div.live", screen(signal), progress)];
}

/** The first line of what the tool said, without the outcome that its badge already gives. */
function said({ text, outcome }) {
  const line = text.split("\n")[0].replace(`${outcome}: `, "");
  return line !== "" && h("p.said", { title: line }, line);
}

function doing(status) {
  if (status?.pending) return "Waiting for your answer";
  if (status?.status === "paused") return "Paused while the pointer moves";
  return status?.currentStep ? ["Doing ", h("code", status.currentStep)] : "Deciding";
}

function ending(run) {
  return [
    h("p.message", run.message),
    h(
      "p.totals",
      h("span.muted", `${counted(run.steps, "step")} in ${duration(run.seconds)}`),
      h("a", { href: `#/runs/${run.id}` }, "Open the report"),
    ),
  ];
}
