// Signs in, runs the bar, and shows the view that the address names. No address does anything but show.

import { adoptProof, call } from "./api.js";
import { showApprovals } from "./approval.js";
import { empty, fill, h, icon } from "./dom.js";
import { connect, follow, now } from "./feed.js";
import { badge } from "./format.js";
import { notify, reporting } from "./notices.js";
import { audit } from "./views/audit.js";
import { doctor } from "./views/doctor.js";
import { history as runHistory, trash } from "./views/history.js";
import { live } from "./views/live.js";
import { run } from "./views/run.js";
import { tools } from "./views/tools.js";

// Never changed, only added to: it is what keeps the agent out of this page.
const TITLE = document.title;
const VIEWS = { "": live, runs: runHistory, trash, tools, audit, doctor };
const byId = (id) => document.getElementById(id);
let leaving = new AbortController();

async function showView(about) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, name = "", item] = location.hash.split("/");
  for (const link of document.querySelectorAll("nav a[href^='#']")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
  const view = name === "runs" && item ? run : Object.hasOwn(VIEWS, name) ? VIEWS[name] : live;
  let content;
  try {
    content = await view({ about, item, signal });
  } catch (error) {
    content = empty("warning", "This cannot be shown", error.message);
  }
  if (signal.aborted) return;
  fill(byId("view"), content);
  scrollTo(0, 0);
  (byId("view").querySelector("[data-first]") ?? byId("view")).focus({ preventScroll: true });
}

function showState() {
  fill(byId("state"), badge(now.status?.status ?? "offline"));
  byId("stop").classList.toggle("armed", Boolean(now.status) && now.status.status !== "idle");
  document.title = now.status?.pending ? `${TITLE}: approval needed` : TITLE;
}

function showSignedOut(reason = "This browser is not signed in") {
  leaving.abort();
  document.body.classList.add("signed-out");
  const advice = ["Run ", h("code", "truehand dashboard"), " in a terminal. It opens a link that signs you in."];
  fill(byId("view"), empty("lock", reason, advice));
}

function setUpTheme() {
  const root = document.documentElement;
  const isDark = () =>
    (root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const apply = () => {
    root.dataset.theme = localStorage.getItem("theme") ?? "";
    byId("theme").title = byId("theme").ariaLabel = `Use the ${isDark() ? "light" : "dark"} theme`;
  };
  fill(byId("theme"), icon("theme")).addEventListener("click", () => {
    localStorage.setItem("theme", isDark() ? "light" : "dark");
    apply();
  });
  apply();
}

function setUpStop() {
  const stop = reporting(async () => {
    const { aborted } = await call("POST", "/abort");
    notify(aborted ? "Stopped. Nothing more is sent." : "Nothing was under way.");
  });
  byId("stop").addEventListener("click", stop);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !event.shiftKey) return;
    // Or the browser would open its task manager.
    event.preventDefault();
    stop();
  });
}

async function start() {
  const arrival = location.hash;
  if (!arrival.startsWith("#/")) history.replaceState(null, "", "/#/");
  try {
    if (arrival.startsWith("#proof=")) await adoptProof(arrival.slice("#proof=".length));
    const about = await call("GET", "/dashboard/about");
    setUpStop();
    showApprovals(byId("approval"));
    follow(showState);
    connect(showSignedOut);
    addEventListener("hashchange", () => showView(about));
    await showView(about);
  } catch (error) {
    const spent = arrival === "#link-spent" ? "That link has been used, or has expired" : undefined;
    showSignedOut(error.status === 401 ? spent : "The server does not answer");
  }
}

setUpTheme();
start();
