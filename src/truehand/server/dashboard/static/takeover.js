// Taking a virtual desktop over and handing it back, and the banner that says so above every view.

import { call } from "./api.js";
import { button, h, refill } from "./dom.js";
import { follow, now } from "./feed.js";
import { reporting } from "./notices.js";
import { recordingBanner } from "./views/recording.js";
import { inputSent } from "./views/remote.js";

export const takeOver = reporting(async () => {
  await call("POST", "/dashboard/takeover");
  location.hash = "#/";
});

const handBack = reporting(async () => {
  await inputSent();
  await call("DELETE", "/dashboard/takeover");
});

export function showTakeover(place) {
  let shown;
  follow(() => {
    const { held = false, request = null, recording = null } = now.status?.takeover ?? {};
    const state = JSON.stringify([held, request, recording]);
    if (state === shown) return;
    shown = state;
    if (recording) refill(place, recordingBanner());
    else refill(place, held ? holding(request) : request && asking(request));
  });
}

function asking(request) {
  return h(
    "section.banner",
    { "aria-label": "Help needed" },
    h("span", h("strong", "The task needs you. "), "The model says: ", h("q", request)),
    h(
      "div.actions",
      button("", null, "Go on without me", handBack),
      button(".primary", "pointer", "Take over", takeOver),
    ),
  );
}

function holding(request) {
  const resume = Object.assign(button(".primary", "play", "Hand back", handBack), { id: "hand-back" });
  return h(
    "section.banner",
    { "aria-label": "You have the desktop" },
    h(
      "span",
      h("strong", "You have the desktop. "),
      request && [h("q", request), " "],
      "Until you hand it back, Truehand neither looks nor acts. ",
      h("span.muted.for-keyboard", "F6 leaves the picture."),
    ),
    resume,
  );
}
