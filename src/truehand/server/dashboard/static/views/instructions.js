// The plain instructions, which need no model.

import { h } from "../dom.js";

const EXAMPLES = {
  "Open or switch": ["open the calculator", "switch to Chromium"],
  Browse: ["go to example.com"],
  Click: ["click Save", 'double-click "notes.txt"', "click File > Print"],
  Type: ['type "Hello"', 'type "Ada" into Name', "clear the Name field"],
  "Tick and choose": ['tick "I agree"', "untick Newsletter", "choose Peru from Country"],
  Press: ["press ctrl+s", "press tab 3 times", "select all", "undo"],
  Scroll: ["scroll down", "scroll up 5 times"],
  Wait: ["wait 2 seconds", 'wait for "Done"', 'wait until "Loading" disappears'],
  "Save and replace": ['save it as "~/notes.txt"', 'replace "cat" with "dog"'],
};

export function instructions() {
  const group = ([name, examples]) => [
    h("dt", name),
    h(
      "dd",
      examples.map((example) => h("code", example)),
    ),
  ];
  return h(
    "details.instructions",
    h("summary", "What works without a model"),
    h("p.muted", "Join these by commas, and quote what is to be typed. A task in any other words goes to the model."),
    h("dl", Object.entries(EXAMPLES).map(group)),
  );
}
