// Searching a list by the words that its rows show.

import { h, icon } from "./dom.js";

/** `kept.search` holds the words, so that they outlast a visit to another view. */
export function searchBox(label, placeholder, kept, onChange) {
  const oninput = () => {
    kept.search = input.value;
    onChange();
  };
  const input = h("input", { type: "search", placeholder, "aria-label": label, "data-first": true, oninput });
  input.value = kept.search ?? "";
  return h("label.search", icon("search"), input);
}

/** Each word must begin a word of the texts, so that "verified" does not find "unverified". */
export function matches(search = "", ...texts) {
  const text = texts.join(" ").toLowerCase();
  const begins = (word) => {
    // Scripts without spaces have no beginnings of words, so only Latin letters and digits count as the inside of one.
    const inside = /^\d/.test(word) ? "[\\d:]" : /^[a-z]/.test(word) ? "[a-z]" : "[]";
    return new RegExp(`(?<!${inside})${word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}`).test(text);
  };
  return search.toLowerCase().split(/\s+/).every(begins);
}
