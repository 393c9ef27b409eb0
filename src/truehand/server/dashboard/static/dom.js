// Builds elements. A string is always a text node, so nothing from a task or a screen can become markup.

const ICONS = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  warning: "M8 3.5v5.5M8 12.2v.1",
  play: "M5 3.2v9.6L12.6 8z",
  again: "M13 8a5 5 0 1 1-1.6-3.7M13 2.5v2.7h-2.7",
  back: "M3 8a5 5 0 1 0 1.6-3.7M3 2.5v2.7h2.7",
  download: "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10",
  trash: "M2.8 4.5h10.4M6.3 4.5v-2h3.4v2M4.2 4.5l.6 9h6.4l.6-9",
  search: "M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.3 10.3l3.2 3.2",
  list: "M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4v.1M2.5 8v.1M2.5 12v.1",
  screen: "M2 3h12v8H2zM6 13.5h4",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  pulse: "M1.5 8h3l2-5 3 10 2-5h3",
  pointer: "M3.5 2.5l9 4.5-4 1.5-1.5 4z",
  theme: "M8 13.5a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11zM8 2.5v11M8 6l3-2.5M8 9l4.9-3.5M8 12l5.4-3.8",
};

/** `h("p.note", {title: "…", onclick}, "text", child)`. Attributes and children that are null or false are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const FOCUSABLE = "a[href], button, summary, input, select, textarea";
const keyOf = (control) => control.closest("[data-key]")?.dataset.key;
const labelOf = (control) => control.ariaLabel ?? control.textContent;

/** Where the focus is within `root`, in a form that outlasts the elements. A list's row gives itself a `data-key`. */
export function focusPlace(root) {
  const control = document.activeElement;
  const index = [...root.querySelectorAll(FOCUSABLE)].indexOf(control);
  return index < 0 ? null : { key: keyOf(control), label: labelOf(control), index };
}

/** Gives whether that control is there. */
export function restoreFocus(root, place) {
  const isSame = (control) => keyOf(control) === place.key && labelOf(control) === place.label;
  const control = place && [...root.querySelectorAll(FOCUSABLE)].find(isSame);
  control?.focus({ preventScroll: true });
  return Boolean(control);
}

/** As `fill`, but the keyboard keeps its place: on the same control, or on the one that has taken its place. */
export function refill(element, ...children) {
  const place = focusPlace(element);
  fill(element, children);
  if (!place || restoreFocus(element, place)) return;
  const controls = [...element.querySelectorAll(FOCUSABLE)];
  (controls[place.index] ?? controls.at(-1) ?? document.querySelector("main")).focus({ preventScroll: true });
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function button(classes, symbol, label, onclick) {
  return h(`button${classes}`, { type: "button", onclick }, symbol && icon(symbol), h("span", label));
}

/** What a view shows when it has nothing else: why, and what to do about it. */
export function empty(symbol, title, ...advice) {
  return h("div.empty", icon(symbol), h("h2", title), h("p", advice));
}
