// Short messages at the foot of the page, and the question before something is lost for good.

import { button, fill, h } from "./dom.js";

const SHOWN_MS = 7000;

export function notify(text, { isError = false, undo } = {}) {
  const undoing =
    undo &&
    button(
      ".quiet",
      null,
      "Undo",
      reporting(() => (notice.remove(), undo())),
    );
  const notice = h(isError ? "div.notice.error" : "div.notice", h("span", text), undoing);
  fill(document.getElementById("notices"), notice);
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** The handler, with any failure shown rather than lost in the console. */
export function reporting(handler) {
  return async (...args) => {
    try {
      await handler(...args);
    } catch (error) {
      if (error.name !== "AbortError") notify(error.message, { isError: true });
    }
  };
}

/** Not modal, so that Stop and an approval stay within reach. */
export function confirmErasing(question) {
  return new Promise((resolve) => {
    const opener = document.activeElement;
    const answer = (yes) => {
      dialog.remove();
      opener?.focus();
      resolve(yes);
    };
    const dialog = h(
      "dialog.card",
      { role: "alertdialog", "aria-label": question, onkeydown: (event) => event.key === "Escape" && answer(false) },
      h("h2", question),
      h("p", "This cannot be undone."),
      h(
        "div.actions",
        button("", null, "Cancel", () => answer(false)),
        button(".danger", null, "Erase for good", () => answer(true)),
      ),
    );
    document.querySelector("dialog")?.remove();
    document.getElementById("view").append(dialog);
    dialog.show();
  });
}
