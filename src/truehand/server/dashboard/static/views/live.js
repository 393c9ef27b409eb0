// Give a task, and watch it: the desktop beside the steps as they arrive.

import { call } from "../api.js";
import { empty, fill, h, refill } from "../dom.js";
import { follow, now } from "../feed.js";
import { badge, counted, duration, forPerson } from "../format.js";
import { stepLine } from "../report/steps.js";
import { every } from "../timing.js";
import { composer } from "./composer.js";
import { recordedSteps } from "./recording.js";
import { screen } from "./screen.js";

const ELSEWHERE_MS = 1000;

export function live({ about, signal }) {
  const progress = h("section.card.progress", { "aria-label": "Steps" });
  const [heading, steps, foot] = [h("header"), h("ol.steps"), h("footer")];
  const scroller = h("div.scroller", steps);
  const elsewhere = h("p.elsewhere");
  let recorded = null;

  // The stream tells only of this server's tasks, and only of those since it started.
  async function showElsewhere() {
    const [newest] = await call("GET", "/runs", { query: { limit: 1 }, signal });
    const isOurs = !newest?.task || newest.id === now.run?.id || now.run?.status === "running";
    const state = isOurs ? "" : `${newest.id} ${newest.status}`;
    if (state === elsewhere.dataset.state) return;
    elsewhere.dataset.state = state;
    refill(elsewhere, !isOurs && otherRun(newest));
  }

  function show(kind) {
    const { run } = now;
    const wasRecording = recorded !== null;
    const task = now.status?.takeover?.recording;
    recorded = task ? (recorded ?? recordedSteps(task, signal)) : null;
    if (wasRecording !== (recorded !== null)) {
      fill(progress, recorded).classList.toggle("recording", !wasRecording);
      kind = "run";
    }
    if (recorded) return;
    if (!now.status && !run) {
      fill(progress, h("header", h("h2", "Steps")));
      return;
    }
    if (!run) {
      if (progress.querySelector(".empty")) return;
      const advice = about.hasAgent
        ? "Give one above. Each step shows here, with what it was seen to do."
        : "Tool calls are in the audit log.";
      fill(progress, h("header", h("h2", "Steps")), empty("list", "This server has had no task", advice), elsewhere);
      return;
    }
    if (!progress.contains(scroller)) fill(progress, heading, scroller, foot, elsewhere);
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
  showElsewhere().catch(() => {});
  every(ELSEWHERE_MS, signal, showElsewhere);
  return [h("h1.unseen", "Live"), composer(about, signal), h("div.live", screen(about, signal), progress)];
}

/** The first line of what the tool said, without the outcome that its badge already gives. */
function said({ text, outcome }) {
  const line = forPerson(text).split("\n")[0].replace(`${outcome}: `, "");
  return line !== "" && h("p.said", { title: line }, line);
}

function doing(status) {
  if (status?.pending) return "Waiting for your answer";
  if (status?.takeover?.held) return "Paused until you hand the desktop back";
  if (status?.takeover?.request) return "Waiting for your help";
  if (status?.status === "paused") return "Paused while the pointer moves";
  return status?.currentStep ? ["Doing ", h("code", status.currentStep)] : "Deciding";
}

function otherRun({ id, task, status }) {
  const where = status === "running" ? "In another process" : "The latest run";
  return [h("span.muted", where), h("a.clamped", { href: `#/runs/${id}` }, task), badge(status)];
}

function ending(run) {
  return [
    h("p.message", forPerson(run.message)),
    h(
      "p.totals",
      h("span.muted", `${counted(run.steps, "step")} in ${duration(run.seconds)}`),
      h("a", { href: `#/runs/${run.id}` }, "Open the report"),
    ),
  ];
}
