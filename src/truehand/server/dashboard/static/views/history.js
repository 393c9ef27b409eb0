// The history and the trash: the same list, with other things to do to a run.

import { call } from "../api.js";
import { button, empty, h } from "../dom.js";
import { counted } from "../format.js";
import { confirmErasing, notify, reporting } from "../notices.js";
import { offerAgain } from "./composer.js";
import { rowAction, runList, Shelf } from "./runlist.js";

const kept = { history: {}, trash: {} };
const trashShelf = () => new Shelf("/runs", { trash: true });

export function forgetSearch() {
  kept.history = {};
}

export async function history({ about, signal }) {
  const first = h("a", { href: "#/" }, "Give the first one");
  const list = await runList({
    title: h("h1", "History"),
    newShelf: () => new Shelf("/dashboard/history"),
    kept: kept.history,
    signal,
    nothing: empty("list", "No runs yet", "Every task leaves a report here. ", first, "."),
    actions: (run, reload) => [
      about.hasAgent &&
        run.task !== "" &&
        !run.counts &&
        rowAction("again", "Run again", async () => offerAgain(await call("GET", `/runs/${run.id}`))),
      run.status !== "running" && rowAction("trash", "Move to trash", () => moveToTrash(run, reload, reload)),
    ],
  });
  return list.content;
}

export async function trash({ signal }) {
  const emptyAll = async () => {
    const ids = (await trashShelf().first(Infinity)).map((run) => run.id);
    await erase(`Erase ${counted(ids.length, "run")} for good?`, ids);
    await list.reload();
  };
  const advice = "Runs that you throw away wait here until you bring them back or erase them.";
  const list = await runList({
    title: h("h1", "Trash"),
    newShelf: trashShelf,
    kept: kept.trash,
    signal,
    forAll: button("", "trash", "Empty the trash", reporting(emptyAll)),
    nothing: empty("trash", "The trash is empty", advice),
    actions: (run, reload) => [
      rowAction("back", "Restore", () => restore(run.id).then(reload)),
      rowAction("cross", "Erase", () => erase("Erase this run for good?", [run.id]).then(reload)),
    ],
  });
  return list.content;
}

/** A run, or all the runs of a job. */
export async function moveToTrash({ id, job, counts }, onMoved, onUndone) {
  const { trashed } = await call("POST", counts ? `/dashboard/jobs/${job}/trash` : `/runs/${id}/trash`);
  await onMoved();
  const undo = async () => {
    for (const each of [trashed].flat()) await call("POST", `/runs/${each}/restore`);
    await onUndone();
  };
  notify("Moved to the trash.", { undo });
}

export async function restore(id) {
  await call("POST", `/runs/${id}/restore`);
  notify("The run is back in the history.");
}

/** Gives whether the person agreed. A run that left the trash while they were asked is spared. */
export async function erase(question, ids) {
  if (!(await confirmErasing(question))) return false;
  const inTrash = new Set((await trashShelf().first(Infinity)).map((run) => run.id));
  const faults = [];
  const due = ids.filter((id) => inTrash.has(id));
  for (const id of due) await call("DELETE", `/runs/${id}`).catch((error) => faults.push(error.message));
  const spared = due.length < ids.length ? ` ${counted(ids.length - due.length, "run")} had left the trash.` : "";
  notify(`Erased ${counted(due.length - faults.length, "run")}.${spared} ${faults[0] ?? ""}`.trim(), {
    isError: faults.length > 0,
  });
  return true;
}
