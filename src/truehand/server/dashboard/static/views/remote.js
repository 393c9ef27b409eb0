// Sends a person's pointer, keys and paste from the picture to the desktop, in order.

import { call } from "../api.js";
import { h } from "../dom.js";
import { notify } from "../notices.js";

const BUTTONS = ["left", "middle", "right", "back", "forward"];
const NAMED_KEY = /^(Enter|Tab|Backspace|Delete|Insert|Escape|Arrow\w+|Home|End|Page\w+|ContextMenu|F\d+)$/;
const PIXELS_A_NOTCH = 100;
let waiting = [];
let sending = Promise.resolve();

/** Resolves once all input so far has arrived. */
export const inputSent = () => sending;

/** One request at a time carries whatever gathered during the last. */
function send(event) {
  if (event.kind === "move" && waiting.at(-1)?.kind === "move") waiting.pop();
  waiting.push(event);
  sending = sending.then(async () => {
    const events = waiting;
    waiting = [];
    if (!events.length) return;
    await call("POST", "/dashboard/input", { body: { events } }).catch((error) => {
      if (events.some(({ kind }) => kind !== "move")) notify(error.message, { isError: true });
    });
  });
}

/** Command on a Mac means what Ctrl does on the virtual desktop. */
function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }) {
  return [(ctrlKey || metaKey) && "ctrl", altKey && "alt", shiftKey && "shift"].filter(Boolean);
}

/** A clear text field to lay over the picture: only a field gets dead keys, input methods and a phone's keyboard. */
export function remoteControl(picture) {
  const field = h("textarea.remote", {
    "aria-label": "The desktop's pointer and keyboard",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  forwardPointer(field, picture);
  forwardKeys(field);
  return field;
}

function forwardPointer(field, picture) {
  const move = ({ clientX, clientY }) => {
    // The picture keeps its shape in the middle of its box.
    const { left, top, width, height } = picture.getBoundingClientRect();
    const scale = Math.min(width / picture.naturalWidth, height / picture.naturalHeight);
    const x = (clientX - left - width / 2) / scale + picture.naturalWidth / 2;
    const y = (clientY - top - height / 2) / scale + picture.naturalHeight / 2;
    if (Number.isFinite(x + y)) send({ kind: "move", x, y });
  };
  const press = (down) => (event) => {
    if (down) field.setPointerCapture(event.pointerId);
    move(event);
    send({ kind: "button", button: BUTTONS[event.button] ?? "left", down, modifiers: modifiersOf(event) });
  };
  let turned = { x: 0, y: 0 };
  const scroll = (event) => {
    event.preventDefault();
    move(event);
    turned = { x: turned.x + event.deltaX, y: turned.y + event.deltaY };
    for (const [axis, back, forth] of [
      ["x", "left", "right"],
      ["y", "up", "down"],
    ]) {
      const notches = Math.trunc(turned[axis] / PIXELS_A_NOTCH);
      if (notches) send({ kind: "scroll", direction: notches < 0 ? back : forth, notches: Math.abs(notches) });
      turned[axis] %= PIXELS_A_NOTCH;
    }
  };
  field.addEventListener("pointermove", move);
  field.addEventListener("pointerdown", press(true));
  field.addEventListener("pointerup", press(false));
  field.addEventListener("pointercancel", press(false));
  field.addEventListener("wheel", scroll, { passive: false });
  field.addEventListener("contextmenu", (event) => event.preventDefault());
}

function forwardKeys(field) {
  field.addEventListener("keydown", (event) => {
    const { key } = event;
    const modifiers = modifiersOf(event);
    const isShortcut = modifiers.some((name) => name !== "shift") && !event.getModifierState("AltGraph");
    // Option on a Mac makes characters, which are not ASCII letters.
    const isChord =
      NAMED_KEY.test(key) || (isShortcut && [...key].length === 1 && (modifiers[0] === "ctrl" || /\w/.test(key)));
    const isForPage = (key === "Escape" && event.shiftKey) || (key === "v" && modifiers.join() === "ctrl");
    if (!isChord || isForPage || event.isComposing) return;
    event.preventDefault();
    if (key === "F6") document.getElementById("hand-back").focus();
    else send({ kind: "key", key: key === " " ? "space" : key.toLowerCase(), modifiers });
  });
  const flush = (event) => {
    if (event.isComposing || !field.value) return;
    // A copied password often ends in a line break, which would be Enter.
    send({ kind: "text", text: event.inputType === "insertFromPaste" ? field.value.replace(/\n$/, "") : field.value });
    field.value = "";
  };
  field.addEventListener("input", flush);
  field.addEventListener("compositionend", flush);
}
