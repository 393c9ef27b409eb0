// Short messages at the foot of the page, and the question before something is lost for good.

import { button, fill, h } from "./dom.js";
import { forPerson } from "./format.js";

const SHOWN_MS = 7000;
const MOST_NOTICES = 3;
const shelf = document.getElementById("notices");

export function notify(text, { isError = false, undo } = {}) {
  const opener = document.activeElement;
  const dismiss = () => {
    if (notice.contains(document.activeElement)) opener.focus({ preventScroll: true });
    notice.remove();
  };
  const undoIt = reporting(() => (dismiss(), undo()));
  const undoing = undo && Object.assign(button(".quiet.undo", null, "Undo", undoIt), { title: "Undo (Ctrl+Z)" });
  const onkeydown = (event) => {
    if (event.key !== "Escape" && event.key !== "Tab") return;
    event.preventDefault();
    dismiss();
  };
  const notice = h(isError ? "div.notice.error" : "div.notice", { onkeydown }, h("span", forPerson(text)), undoing);
  // A new notice takes the place of all but those that can still be undone.
  const undoable = [...shelf.children].filter((other) => other.querySelector(".undo"));
  fill(shelf, undoable.slice(1 - MOST_NOTICES), notice);
  // By Tab, Undo would come after every row of a list.
  if (opener.matches("button:focus-visible")) undoing?.focus();
  const expire = () => (notice.matches(":hover, :focus-within") ? setTimeout(expire, SHOWN_MS) : notice.remove());
  setTimeout(expire, SHOWN_MS);
}

addEventListener("keydown", (event) => {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("textarea, input");
  if (isUndo) [...shelf.querySelectorAll(".undo")].at(-1)?.click();
});

/** The handler, with any failure shown rather than lost in the console. It ignores calls while it is at work. */
export function reporting(handler) {
  let isBusy = false;
  return async (...args) => {
    if (isBusy) return;
    isBusy = true;
    try {
      await handler(...args);
    } catch (error) {
      if (error.name !== "AbortError") notify(error.message, { isError: true });
    } finally {
      isBusy = false;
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
      {
        role: "alertdialog",
        "aria-label": question,
        onkeydown: (event) => event.key === "Escape" && answer(false),
        oncancel: () => answer(false),
      },
      h("h2", question),
      h("p", "This cannot be undone."),
      h(
        "div.actions",
        button("", null, "Cancel", () => answer(false)),
        button(".danger", null, "Erase for good", () => answer(true)),
      ),
    );
    document.querySelector("dialog")?.dispatchEvent(new Event("cancel"));
    document.getElementById("view").append(dialog);
    dialog.show();
  });
}
