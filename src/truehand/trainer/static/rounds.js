// What each mode puts on the field. The same seed, round and field size always give the same round.

const COLOURS = {
  red: "#e5383b", orange: "#f98a1b", yellow: "#edc80c", green: "#2cb553",
  cyan: "#1cc3d9", blue: "#2f6ff0", purple: "#9b4ded", pink: "#f263b4",
};
const FORMS = ["circle", "square", "triangle", "diamond"];
const STYLES = ["filled", "green", "grey", "outlined", "pill"];
const COMMANDS = [
  "Save", "Open", "Cancel", "Apply", "Export", "Import", "Print", "Share", "Undo", "Redo", "Copy", "Paste", "Rename",
  "Refresh", "Sign in", "Next", "Back", "Upload", "Download", "Zoom in", "Add row", "Preview", "Archive", "OK",
];
const PAGES = [
  "pricing", "privacy policy", "release notes", "careers", "support", "changelog", "our team", "status page", "guides",
  "community", "security", "roadmap", "glossary", "press kit", "API reference", "FAQ", "shipping", "tutorials",
];
const SENTENCES = [
  ["See ", " for details."], ["Start with ", " today."], ["More under ", "."], ["", " has moved."],
  ["Try ", ", then ask us."], ["New: ", ""],
];
const LOOK_ALIKES = [
  ["Form", "From", "Farm", "Forum"], ["Save", "Saved", "Save as", "Save all"], ["Item 13", "Item 18", "Item 31", "Item 81"],
  ["Trial", "Trail", "Tail", "Train"], ["Clear", "Clean", "Close", "Clone"], ["Edit", "Exit", "Edits", "Emit"],
  ["Page 6", "Page 8", "Page 9", "Page 68"], ["Lock", "Look", "Loop", "Unlock"], ["Quiet", "Quite", "Quit", "Quilt"],
  ["Import", "Export", "Report", "Imports"], ["Filter", "Filler", "Fitter", "Filters"], ["Sort", "Short", "Sport", "Soft"],
];
const TRIES = 300;

// Mulberry32.
class Dice {
  constructor(seed) { this.state = seed; }

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  between(least, most) { return least + Math.floor(this.next() * (most - least + 1)); }

  pick(options) { return options[this.between(0, options.length - 1)]; }

  some(options, count = options.length) {
    const left = [...options];
    return Array.from({ length: count }, () => left.splice(this.between(0, left.length - 1), 1)[0]);
  }
}

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// A piece is a `block` to place. If it can be asked for, it also has the `element` to hit, a `kind` and a `label`.
function shape(dice, [colour, form], sizes) {
  const element = make("button", form);
  const side = `${dice.between(...sizes)}px`;
  Object.assign(element.style, { width: side, height: side, background: COLOURS[colour] });
  element.ariaLabel = `${colour} ${form}`;
  return { block: element, element, kind: "shape", label: element.ariaLabel };
}

function text(dice, sizes, tag, className, ...children) {
  const block = make(tag, className, ...children);
  block.style.fontSize = `${dice.between(...sizes)}px`;
  return block;
}

function button(dice, label, sizes) {
  const element = text(dice, sizes, "button", `button ${dice.pick(STYLES)}`, label);
  return { block: element, element, kind: "button", label };
}

function link(dice, label, sizes, [before, after] = ["", ""]) {
  const element = make("span", "link", label);
  element.role = "link";
  return { block: text(dice, sizes, "p", "", before, element, after), element, kind: "link", label };
}

function shapes(dice, forms, count, sizes) {
  const all = Object.keys(COLOURS).flatMap((colour) => forms.map((form) => [colour, form]));
  return dice.some(all, count).map((which) => shape(dice, which, sizes));
}

const buttons = (dice, count) => dice.some(COMMANDS, count).map((label) => button(dice, label, [13, 17]));
const links = (dice, count) => dice.some(PAGES, count).map((label) => link(dice, label, [13, 17], dice.pick(SENTENCES)));

// A word may show as a button, as a link and as plain text at once, among words that differ from it by a letter.
function lookAlikes(dice) {
  const words = dice.some(LOOK_ALIKES, 3).flat();
  return [
    ...dice.some(words, 10).map((word) => button(dice, word, [11, 12])),
    ...dice.some(words, 10).map((word) => link(dice, word, [11, 12])),
    ...dice.some(words, 5).map((word) => ({ block: text(dice, [11, 12], "p", "", word) })),
  ];
}

// `gap` is the least room between pieces; `room` confines them to that much of the field's middle.
export const MODES = {
  dots: { gap: 24, pieces: (dice) => shapes(dice, ["circle"], 8, [16, 48]) },
  buttons: { gap: 20, pieces: (dice) => buttons(dice, 10) },
  links: { gap: 18, pieces: (dice) => links(dice, 9) },
  mixed: { gap: 14, pieces: (dice) => [...shapes(dice, FORMS, 8, [16, 36]), ...buttons(dice, 6), ...links(dice, 5)] },
  chaos: { gap: 4, room: [420, 220], pieces: (dice) => [...lookAlikes(dice), ...shapes(dice, FORMS, 24, [10, 16])] },
};

// Fills the field. Returns its targets, and the one to ask for.
export function deal(field, mode, seed, round) {
  const dice = new Dice(Math.imul(seed, 0x9e3779b1) ^ Math.imul(round + 1, 0x85ebca6b));
  const pieces = MODES[mode].pieces(dice);
  field.dataset.mode = mode;
  field.replaceChildren(...dice.some(pieces).map((piece) => piece.block));
  scatter(dice, field, pieces.map((piece) => piece.block), MODES[mode]);
  const targets = pieces.filter((piece) => piece.element?.isConnected);
  // The game is about pointing, so the keyboard passes the targets by.
  for (const { element } of targets) if (element.tabIndex === 0) element.tabIndex = -1;
  return { targets, wanted: dice.pick(targets) };
}

// A block that finds no free place is left out.
function scatter(dice, field, blocks, { gap, room = [Infinity, Infinity] }) {
  const [width, height] = [field.clientWidth, field.clientHeight];
  const [left, top] = [width - room[0], height - room[1]].map((spare) => Math.max(12, Math.floor(spare / 2)));
  const sizes = blocks.map((block) => [block, block.offsetWidth, block.offsetHeight]);
  const taken = [];
  for (const [block, w, h] of sizes) {
    const isFree = ({ x, y }) =>
      taken.every((o) => x >= o.x + o.w + gap || o.x >= x + w + gap || y >= o.y + o.h + gap || o.y >= y + h + gap);
    const place = Array.from({ length: TRIES }, () => ({
      x: dice.between(left, width - left - w), y: dice.between(top, height - top - h), w, h,
    })).find(isFree);
    if (place) {
      taken.push(place);
      Object.assign(block.style, { left: `${place.x}px`, top: `${place.y}px` });
    } else {
      block.remove();
    }
  }
}
