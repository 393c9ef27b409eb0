// Call any tool by hand. The forms are made from the tools' schemas, and the calls meet the same safety tiers.

import { call, refusalOf, send } from "../api.js";
import { empty, fill, h, icon } from "../dom.js";
import { badge, duration, forPerson, words } from "../format.js";
import { reporting } from "../notices.js";
import { searchBox } from "../search.js";

// Each form stays whole, with its result, through a visit to another tool or view.
const kept = { forms: new Map() };

export async function tools({ item, signal }) {
  const all = await call("GET", "/tools", { query: { format: "raw" }, signal });
  const index = h("div.index");
  const panel = h("section.card.tool");
  let chosen = all.find((tool) => tool.name === (item ?? kept.chosen)) ?? all[0];

  function choose(tool) {
    chosen = tool;
    kept.chosen = tool.name;
    history.replaceState(null, "", `#/tools/${tool.name}`);
    for (const entry of index.querySelectorAll("button")) entry.ariaCurrent = String(entry.textContent === tool.name);
    if (!kept.forms.has(tool.name)) kept.forms.set(tool.name, form(tool));
    fill(panel, kept.forms.get(tool.name));
  }

  function list() {
    const wanted = (kept.search ?? "").trim().toLowerCase();
    const matching = all.filter((tool) => `${tool.name} ${tool.description}`.toLowerCase().includes(wanted));
    const entry = (tool) =>
      h("button", { type: "button", "aria-current": String(tool === chosen), onclick: () => choose(tool) }, tool.name);
    const groups = [...Map.groupBy(matching, (tool) => tool.category)].map(([name, group]) => [
      h("h3", words(name)),
      group.map(entry),
    ]);
    fill(index, groups.length ? groups : empty("search", "No tool matches", "Try a verb, such as click."));
  }

  list();
  choose(chosen);
  requestAnimationFrame(() => index.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));
  return [
    h("div.heading", h("h1", "Tools"), searchBox("Find a tool", "Find a tool", kept, list)),
    h("div.tools", h("div.card", index), panel),
  ];
}

function form({ name, description, parameters }) {
  const fields = Object.entries(parameters.properties ?? {}).map(([key, schema]) => {
    return { key, schema, input: inputFor(schema), isRequired: parameters.required?.includes(key) };
  });
  const output = h("div.result", { role: "status" });
  const start = h("button.primary", icon("play"), "Call");

  const submit = reporting(callTool);
  const onsubmit = (event) => (event.preventDefault(), submit());

  async function callTool() {
    // The server reads numbers, booleans and lists from text, and names any that it cannot.
    const given = fields.filter(({ input, isRequired }) => isRequired || input.value !== "");
    const body = Object.fromEntries(given.map(({ key, input }) => [key, input.value]));
    const began = performance.now();
    fill(output, h("p.working", "Calling")).ariaBusy = "true";
    try {
      const response = await send("POST", `/execute/${name}`, { body });
      if (!response.ok && response.status !== 400) throw await refusalOf(response);
      fill(output, result(await response.json(), (performance.now() - began) / 1000));
      output.scrollIntoView({ block: "nearest" });
    } finally {
      output.querySelector(".working")?.remove();
      output.ariaBusy = null;
    }
  }

  const rows = fields.map(({ key, schema, input, isRequired }) => [
    h("label", { for: `field-${key}` }, h("code", key), isRequired && h("span.muted", " required")),
    h("div", Object.assign(input, { id: `field-${key}` }), schema.description && h("p.muted", schema.description)),
  ]);
  return [
    h("header", h("h2", h("code", name))),
    h("form", { onsubmit }, h("p", description), rows.length > 0 && h("div.fields", rows), start),
    output,
  ];
}

function inputFor(schema) {
  const usual = schema.default === undefined ? "" : String(schema.default);
  const options = schema.type === "boolean" ? ["true", "false"] : schema.enum;
  if (options)
    return h(
      "select",
      h("option", { value: "" }, usual ? `Default (${usual})` : "Not given"),
      options.map((value) => h("option", String(value))),
    );
  if (schema.type === "array" || schema.type === "object") {
    const keys = Object.keys(schema.items?.properties ?? {}).map((key) => `"${key}": …`);
    return h("textarea.code", {
      rows: 2,
      spellcheck: "false",
      placeholder: keys.length ? `[{${keys.join(", ")}}]` : "JSON",
    });
  }
  if (schema.type === "string") return h("input", { type: "text", autocomplete: "off", placeholder: usual });
  const step = schema.type === "integer" ? 1 : "any";
  return h("input", { type: "number", step, min: schema.minimum, max: schema.maximum, placeholder: usual });
}

function result({ text, data, image, code }, seconds) {
  const picture =
    image && h("img", { alt: "The tool's picture", onload: (event) => URL.revokeObjectURL(event.target.src) });
  if (picture)
    picture.src = URL.createObjectURL(
      new Blob([Uint8Array.from(atob(image.data), (byte) => byte.charCodeAt(0))], { type: image.mimeType }),
    );
  return [
    h("p.totals", badge(code ?? data.outcome ?? "ok"), h("span.muted", duration(seconds))),
    h("pre", forPerson(text)),
    picture,
    Object.keys(data).length > 0 && h("details", h("summary", "Data"), h("pre", JSON.stringify(data, null, 2))),
  ];
}
