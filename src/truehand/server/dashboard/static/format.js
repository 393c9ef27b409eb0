// Numbers, times and statuses as a person reads them.

import { h } from "./dom.js";

const TONES = {
  good: ["verified", "confirmed", "changed", "ok"],
  doubt: ["unverified", "unsure", "unchanged", "needs_approval", "waiting_confirm", "paused", "warn", "newer_format"],
  busy: ["running", "thinking", "acting", "recording"],
  plain: [
    ...["dry_run", "stopped", "interrupted", "idle", "read", "not_run", "claim", "preview", "confirm"],
    ...["by_you", "asked_you", "asks_first", "pending", "note"],
  ],
};
const WORDS = { waiting_confirm: "Waiting for you", ok: "OK", ocr_change: "OCR change" };

// Messages are written once, for models and terminals. These are the phrases that suit only those readers.
const REWORDED = [
  [/ ?Do not (work round|repeat)\b[^.]*\./g, ""],
  [/; ask the user to\./g, ", so do it yourself."],
  [/\bthe user said no\b/g, "you said no"],
  [/\bThe user can do it themselves\b/g, "Do it yourself"],
  [/\bThe user ran\b/g, "You ran"],
  [/\buntil they restart\b/g, "until you restart"],
  [/\bA replay needs --expect,/g, "A replay needs a check in the Expect box,"],
  [/\bwith --expect\b/g, "in the Expect box"],
  [/ \(--max-(steps|seconds|cost)\)\./g, ". To allow more, start the server with a higher --max-$1."],
  [/--self-test\b/g, "`truehand doctor --self-test`"],
];

export function forPerson(message) {
  return REWORDED.reduce((text, [phrase, reworded]) => text.replace(phrase, reworded), message);
}

export function words(name) {
  return WORDS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Anything not known to be harmless is an error's code. */
export function tone(status) {
  return Object.keys(TONES).find((name) => TONES[name].includes(status)) ?? "bad";
}

export function badge(status) {
  return h(`span.badge.${tone(status)}`, words(status));
}

export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export function dollars(amount) {
  if (amount > 0 && amount < 0.0001) return "under $0.0001";
  return `$${amount.toFixed(amount === 0 || amount >= 1 ? 2 : 4)}`;
}

export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** How many of a job's rows have each status. */
export function tally(counts) {
  const parts = Object.entries(counts).map(([status, count]) => `${count.toLocaleString()} ${words(status)}`);
  return parts.join(", ").toLowerCase();
}

export function moment(iso, { seconds = false } = {}) {
  const date = new Date(iso);
  if (Number.isNaN(date.getTime())) return null;
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const second = seconds ? "2-digit" : undefined;
  const text = date.toLocaleString([], {
    year,
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    second,
  });
  return h("time", { datetime: iso, title: date.toLocaleString() }, text);
}

/** A call's arguments on one line. */
export function inBrief(args) {
  const given = Object.entries(args).filter(([, value]) => ![null, false, ""].includes(value));
  return given.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", ");
}
