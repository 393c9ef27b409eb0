// The game, and its judge: a round is a hit only if the browser delivers a real press to the wanted element.

import { MODES, deal, make } from "./rounds.js";

const TOUR = "tour";
const MOST_ROUNDS = 1000;
const MOST_SEED = 2 ** 31 - 1;
const RING = 4;

const query = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);
const choices = [...Object.keys(MODES), TOUR];
const freshSeed = () => Math.floor(Math.random() * 1e6);
const mean = (values) => (values.length ? values.reduce((sum, value) => sum + value) / values.length : null);
const errorOf = (click) => Math.hypot(click.dx, click.dy);

function whole(name, least, most, otherwise) {
  const value = Number.parseInt(query.get(name), 10);
  return Number.isNaN(value) ? otherwise : Math.min(most, Math.max(least, value));
}

const rounds = whole("rounds", 1, MOST_ROUNDS, 20);
let game;
let round;
let telling = Promise.resolve();

function start(choice, seed) {
  game = { choice, seed, clicks: [] };
  history.replaceState(null, "", `?${new URLSearchParams({ ...Object.fromEntries(query), mode: choice, seed })}`);
  for (const button of byId("modes").children) button.ariaPressed = button.textContent === choice;
  show();
}

// Laying the same round out again, as after a resize, must not restart its clock.
function show(began = performance.now()) {
  const number = game.clicks.length;
  showScores();
  if (number < rounds) {
    const modes = Object.keys(MODES);
    const mode = game.choice === TOUR ? modes[number % modes.length] : game.choice;
    round = { mode, ...deal(byId("field"), mode, game.seed, number), began };
    const { kind, label } = round.wanted;
    byId("instruction").replaceChildren("Click the ", make("strong", "", label), kind === "shape" ? "" : ` ${kind}`);
  } else {
    round = null;
    showSummary();
  }
  // The second frame begins once the first is drawn.
  requestAnimationFrame(() => requestAnimationFrame(tell));
}

function finish(result, offset) {
  const instruction = byId("instruction").textContent;
  game.clicks.push({ mode: round.mode, instruction, result, ...offset, ms: performance.now() - round.began });
  show();
}

// In screen pixels, by its centre.
function placeOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const scale = devicePixelRatio;
  return { x: (x + width / 2) * scale, y: (y + height / 2) * scale, width: width * scale, height: height * scale };
}

function scores() {
  const those = (result) => game.clicks.filter((click) => click.result === result);
  return {
    hits: those("hit").length,
    misses: those("miss").length,
    skipped: those("skipped").length,
    meanError: mean(those("hit").map(errorOf)),
    meanMs: mean(game.clicks.map((click) => click.ms)),
  };
}

function showScores() {
  const { hits, meanError, meanMs } = scores();
  const last = game.clicks.at(-1);
  const texts = {
    seed: game.seed,
    round: `${Math.min(game.clicks.length + 1, rounds)} of ${rounds}`,
    hits: last ? `${hits} of ${game.clicks.length}` : "–",
    error: meanError === null ? "–" : `${meanError.toFixed(1)} px`,
    time: meanMs === null ? "–" : `${(meanMs / 1000).toFixed(2)} s`,
    last: last?.dx === undefined ? (last?.result ?? "–") : `${last.result}, ${errorOf(last).toFixed(1)} px`,
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("last").className = last?.result ?? "";
  const marks = game.clicks.map((click) => make("span", click.result));
  for (const mark of marks) mark.style.width = `${100 / rounds}%`;
  byId("progress").replaceChildren(...marks);
}

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function showSummary() {
  const rings = [25, 50, 75, 100].map((r) => drawn("circle", { r, class: "ring" }));
  const marks = game.clicks.filter((click) => click.result !== "skipped").map((click) => {
    // Whatever is further off sits on the outer ring.
    const zoom = Math.min(25 / RING, 100 / errorOf(click));
    return drawn("circle", { cx: click.dx * zoom, cy: click.dy * zoom, r: 3, class: click.result });
  });
  const plot = drawn("svg", { viewBox: "-105 -105 210 210", "aria-hidden": true }, ...rings, ...marks);
  const caption = make("p", "", `Your clicks round each target's centre. Rings are ${RING} px apart.`);
  byId("instruction").replaceChildren(make("strong", "", `${scores().hits} of ${rounds}`), " hit");
  byId("field").replaceChildren(make("div", "summary", plot, caption));
}

function tell() {
  const scale = devicePixelRatio;
  const body = JSON.stringify({
    status: round ? "playing" : "finished",
    seed: game.seed,
    mode: round?.mode ?? null,
    rounds,
    instruction: round ? byId("instruction").textContent : "",
    page: { width: visualViewport.width * scale, height: visualViewport.height * scale, scale },
    targets: (round?.targets ?? []).map((target) => ({
      kind: target.kind, label: target.label, wanted: target === round.wanted, ...placeOf(target.element),
    })),
    scores: scores(),
    clicks: game.clicks,
  });
  // One after another, so that an old state never overtakes a new one. A person can play on without the server.
  const send = () => fetch("state", { method: "PUT", headers: { "Content-Type": "application/json" }, body });
  telling = telling.then(send).catch(console.warn);
}

// Only a pointer event has fractions of a pixel, and only the mouse event after it says that it is a double click's second.
let press;
byId("field").addEventListener("pointerdown", (event) => (press = event));
byId("field").addEventListener("mousedown", (event) => {
  if (!round || !event.isTrusted || event.button !== 0 || event.detail > 1) return;
  const { element } = round.wanted;
  const centre = placeOf(element);
  const offset = { dx: press.clientX * devicePixelRatio - centre.x, dy: press.clientY * devicePixelRatio - centre.y };
  finish(press.target === element ? "hit" : "miss", offset);
});
addEventListener("keydown", (event) => {
  if (round && event.key === "Escape" && !event.repeat) finish("skipped");
});
addEventListener("resize", () => show(round?.began));
byId("again").addEventListener("click", () => start(game.choice, freshSeed()));
for (const choice of choices) {
  const button = make("button", "", choice);
  button.addEventListener("click", () => choice !== game.choice && start(choice, game.seed));
  byId("modes").append(button);
}

document.documentElement.dataset.theme = query.get("theme") ?? "";
start(choices.includes(query.get("mode")) ? query.get("mode") : choices[0], whole("seed", 0, MOST_SEED, freshSeed()));
