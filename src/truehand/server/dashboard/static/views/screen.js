// The desktop as it is now. Pictures are asked for only while this is in view.

import { refusalOf, send } from "../api.js";
import { empty, fill, h } from "../dom.js";
import { follow, now } from "../feed.js";

const BUSY_MS = 120;
const IDLE_MS = 500;

export function screen(signal) {
  const picture = h("img", { alt: "The desktop now" });
  const frame = h("div.frame");
  const bare = h("p.bare", "No window is open yet");
  const title = h("h2");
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
    if (!frame.contains(picture)) fill(frame, picture, bare);
  }

  async function watch() {
    while (!signal.aborted) {
      try {
        if (!document.hidden) await refresh();
      } catch (error) {
        seen = "";
        fill(frame, empty("screen", "The desktop cannot be seen", error.message));
      }
      const isBusy = ["acting", "thinking"].includes(now.status?.status);
      await new Promise((resolve) => setTimeout(resolve, isBusy ? BUSY_MS : IDLE_MS));
    }
    URL.revokeObjectURL(picture.src);
  }

  const showTitle = () => (title.textContent = now.status?.virtual ? "Virtual desktop" : "Desktop");
  follow(showTitle, signal);
  showTitle();
  watch();
  return h("section.card.screen", h("header", title, monitor), frame);
}

function listMonitors(select, count) {
  if (select.length === count) return;
  fill(
    select,
    Array.from({ length: count }, (_, value) => h("option", { value }, value ? `Monitor ${value}` : "Primary monitor")),
  );
  select.hidden = count < 2;
}
