// Shows the view that the address names, where the person last left it. No address does anything but show.

import { empty, fill, focusPlace, restoreFocus } from "./dom.js";
import { audit } from "./views/audit.js";
import { doctor } from "./views/doctor.js";
import { history, trash } from "./views/history.js";
import { job } from "./views/job.js";
import { live } from "./views/live.js";
import { run } from "./views/run.js";
import { skill, skills } from "./views/skills.js";
import { tools } from "./views/tools.js";

const VIEWS = new Map(Object.entries({ runs: history, trash, skills, tools, audit, doctor }));
const ITEM_VIEWS = new Map(Object.entries({ runs: run, skills: skill, jobs: job }));
const main = document.getElementById("view");
const places = new Map();
let shown = null;
let leaving = new AbortController();

window.history.scrollRestoration = "manual";

export async function showView(about) {
  const cameFrom = shown;
  const signal = leave();
  const [, name = "", item] = location.hash.split("/");
  for (const link of document.querySelectorAll("nav a[href^='#']")) {
    link.ariaCurrent = link.hash === `#/${name === "jobs" ? "runs" : name}` ? "page" : null;
  }
  const view = (item && ITEM_VIEWS.get(name)) || VIEWS.get(name) || live;
  let content;
  try {
    content = await view({ about, item, signal, cameFrom });
  } catch (error) {
    content = empty("warning", "This cannot be shown", error.message);
  }
  if (signal.aborted) return;
  fill(main, content);
  shown = location.hash;
  const { top = 0, focus } = places.get(shown) ?? {};
  scrollTo(0, top);
  if (!restoreFocus(main, focus)) (main.querySelector("[data-first]") ?? main).focus({ preventScroll: true });
}

export function showInstead(content) {
  leave();
  fill(main, content);
}

/** Ends the present view. Gives the signal that ends the next. */
function leave() {
  if (shown) places.set(shown, { top: scrollY, focus: focusPlace(main) });
  shown = null;
  leaving.abort();
  leaving = new AbortController();
  return leaving.signal;
}
