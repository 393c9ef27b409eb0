// Signs in, and runs the bar.

import { adoptProof, call } from "./api.js";
import { showApprovals } from "./approval.js";
import { fill, h, icon } from "./dom.js";
import { follow, now } from "./feed.js";
import { badge } from "./format.js";
import { notify, reporting } from "./notices.js";
import { showInstead, showView } from "./router.js";
import { stayConnected } from "./server.js";
import { showTakeover } from "./takeover.js";

// Never changed, only added to: it is what keeps the agent out of this page.
const TITLE = document.title;
const byId = (id) => document.getElementById(id);

function showState() {
  const { status, pending, takeover } = now.status ?? {};
  fill(byId("state"), badge(status ?? "offline"));
  byId("stop").classList.toggle("armed", Boolean(status) && status !== "idle");
  const need = pending ? "approval needed" : takeover?.request && !takeover.held && "help needed";
  document.title = need ? `${TITLE}: ${need}` : TITLE;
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

/** The second click of a double click, or a held key, would press whatever has moved into the button's place. */
function ignoreRepeatedPresses() {
  const ignore = (event) => {
    if (!event.target.closest?.("button, a.button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => event.detail > 1 && ignore(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), true);
}

async function start() {
  const arrival = location.hash;
  if (!arrival.startsWith("#/")) history.replaceState(null, "", "/#/");
  if (arrival.startsWith("#proof=")) await reporting(adoptProof)(arrival.slice("#proof=".length));
  // Null while no view may show.
  let about = null;
  const setBlocked = (isBlocked) => {
    document.body.classList.toggle("blocked", isBlocked);
    fill(byId("offline"));
  };
  addEventListener("hashchange", () => about && showView(about));
  await stayConnected({
    signedOutTitle: arrival === "#link-spent" ? "That link has been used, or has expired" : undefined,
    onReady(fresh) {
      setBlocked(false);
      if (JSON.stringify(fresh) !== JSON.stringify(about)) showView((about = fresh));
    },
    onBlocked(content) {
      about = null;
      setBlocked(true);
      showInstead(content);
    },
    onOffline: (advice) => fill(byId("offline"), h("p.banner", h("span", advice))),
  });
}

setUpTheme();
setUpStop();
ignoreRepeatedPresses();
showApprovals(byId("approval"));
showTakeover(byId("takeover"));
follow(showState);
start();
