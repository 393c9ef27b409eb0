// The desktop as it is now. Pictures are asked for only while this is in view.

import { refusalOf, send } from "../api.js";
import { button, empty, fill, h } from "../dom.js";
import { follow, now } from "../feed.js";
import { takeOver } from "../takeover.js";
import { pause } from "../timing.js";
import { remoteControl } from "./remote.js";

const HELD_MS = 15;
const BUSY_MS = 120;
const IDLE_MS = 500;

export function screen(about, signal) {
  const picture = h("img", { alt: "The desktop now" });
  const frame = h("div.frame");
  const bare = h("p.bare", "No window is open yet");
  const remote = Object.assign(remoteControl(picture), { hidden: true });
  const take = button("", "pointer", "Take over", takeOver);
  const monitor = h("select", { hidden: true, "aria-label": "Monitor" });
  let seen = "";

  async function refresh() {
    const response = await send("GET", "/dashboard/screen", { query: { seen, monitor: monitor.value || 0 }, signal });
    if (!response.ok) throw await refusalOf(response);
    listMonitors(monitor, Number(response.headers.get("X-Monitors")));
    bare.hidden = !now.status?.virtual || response.headers.get("X-Windows") !== "0";
    if (response.status === 204) return;
    const [previous, next] = [picture.src, URL.createObjectURL(await response.blob())];
    picture.src = next;
    URL.revokeObjectURL(previous);
    seen = response.headers.get("X-Frame");
    if (frame.contains(picture)) return;
    // Until the picture has a size, a press in it would land wherever the pointer last was.
    await picture.decode();
    fill(frame, picture, bare, remote);
    remote.focus({ preventScroll: true });
  }

  async function watch() {
    while (!signal.aborted) {
      try {
        // With no status, the server may be a new one, whose desktop this tab has not agreed to show.
        if (!document.hidden && now.status) await refresh();
      } catch (error) {
        showNothing(error.message);
      }
      const isBusy = ["acting", "thinking"].includes(now.status?.status);
      await pause(!now.status || now.status.takeover?.held ? HELD_MS : isBusy ? BUSY_MS : IDLE_MS);
    }
    URL.revokeObjectURL(picture.src);
  }

  function showNothing(reason) {
    seen = "";
    fill(frame, empty("screen", "The desktop cannot be seen", reason));
  }

  function showControl() {
    const takeover = now.status?.takeover;
    const isHeld = Boolean(takeover?.held);
    if (!now.status && seen) showNothing("The server does not answer.");
    take.hidden = !takeover || isHeld || takeover.request !== null;
    if (remote.hidden !== isHeld) return;
    remote.hidden = !isHeld;
    frame.classList.toggle("held", isHeld);
    remote.focus({ preventScroll: true });
  }

  follow(showControl, signal);
  showControl();
  watch();
  return h("section.card.screen", h("header", h("h2", about.heading), monitor, take), frame);
}

function listMonitors(select, count) {
  if (select.length === count) return;
  fill(
    select,
    Array.from({ length: count }, (_, value) => h("option", { value }, value ? `Monitor ${value}` : "Primary monitor")),
  );
  select.hidden = count < 2;
}
