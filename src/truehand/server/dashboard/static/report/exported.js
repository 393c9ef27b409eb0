// Starts the viewer in an exported file, which carries the report and its pictures.

import { fill } from "../dom.js";
import { viewer } from "./viewer.js";

const carried = JSON.parse(document.getElementById("run").textContent);
const carriedPictures = new Map(Object.entries(carried.pictures));
fill(
  document.querySelector("main"),
  viewer(carried.report, (name) => carriedPictures.get(name), []),
);
