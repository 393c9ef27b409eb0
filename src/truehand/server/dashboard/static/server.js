// The page's tie to its server. Views show only while this browser is signed in to the kind of desktop that it knows.

import { call } from "./api.js";
import { button, empty, h } from "./dom.js";
import { listen } from "./feed.js";
import { pause } from "./timing.js";

const RETRY_MS = 1000;
// In the tab's own storage, so that a reload does not forget what it was watching.
const KNOWN = "server";
const known = () => JSON.parse(sessionStorage.getItem(KNOWN));

/**
 * Stays connected for as long as the page lives.
 * `onReady(about)` follows each connection. `onBlocked(content)` gives what to show instead of the views, and
 * `onOffline(advice)` what to say above them.
 */
export async function stayConnected({ onReady, onBlocked, onOffline, signedOutTitle }) {
  let trouble = null;
  for (;;) {
    try {
      const about = await call("GET", "/dashboard/about");
      trouble = signedOutTitle = undefined;
      if (known() && about.reach > known().reach) {
        await new Promise((accept) => onBlocked(widerReach(about, accept)));
        // The server may have been replaced again while the warning showed.
        sessionStorage.setItem(KNOWN, JSON.stringify(about));
        continue;
      }
      sessionStorage.setItem(KNOWN, JSON.stringify(about));
      onReady(about);
      await listen();
    } catch (error) {
      if (error.status !== trouble) error.status === 401 ? onBlocked(signedOut(signedOutTitle)) : onOffline(offline());
      trouble = error.status;
      await pause(RETRY_MS);
    }
  }
}

const command = () => h("code", h("span", "truehand dashboard"), known()?.flags && ` ${known().flags}`);

function offline() {
  return ["The server does not answer. Start it with ", command(), ", and this page goes on."];
}

function signedOut(title = "This browser is not signed in") {
  return empty("lock", title, "Run ", command(), " in a terminal. It opens a link that signs you in.");
}

function widerReach(about, accept) {
  const before = `This tab was watching ${known().desktop}. To have that again, stop this server and run `;
  const warning = empty("warning", `The server now operates ${about.desktop}`, before, command(), ".");
  warning.append(button(".danger", null, `Go on with ${about.desktop}`, accept));
  return warning;
}
