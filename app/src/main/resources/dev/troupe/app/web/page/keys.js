// Shortcuts. Each does what a link or a button does, so Tab and Enter reach everything too.

import { show } from "./dialog.js";
import { h } from "./dom.js";
import { startRun } from "./new-run.js";
import { stepFile } from "./patch.js";
import { switchTheme } from "./theme.js";

/** @type {[key: string, help: string, act: () => unknown][]} */
const KEYS = [
  ["n", "Start a run", startRun],
  ["j", "The next older run", () => stepRun(1)],
  ["k", "The next newer run", () => stepRun(-1)],
  ["/", "Search in this view", () => all("#view input[type=search], #view textarea")[0]?.focus()],
  ["]", "The next changed file", () => stepFile("Next file")],
  ["[", "The previous changed file", () => stepFile("Previous file")],
  ["m", "Memories", () => (location.hash = "#/memories")],
  ["s", "SQL", () => (location.hash = "#/sql")],
  ["t", "Light or dark", switchTheme],
  ["?", "This list", showKeys],
];

export function showKeys() {
  const rows = [["1–9", "A run's tabs"], ...KEYS, ["Ctrl Enter", "Send a form, or run a query"], ["Esc", "Close a dialog, or leave a field"]];
  show("Keys", h("dl.keys", {}, rows.map(([key, help]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, help)])));
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target instanceof HTMLElement && event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const tab = /^[1-9]$/.test(event.key) ? all(".tabs a")[Number(event.key) - 1] : undefined;
  const act = tab ? () => tab.click() : KEYS.find(([key]) => key === event.key)?.[2];
  if (act) {
    event.preventDefault();
    act();
  }
}

/** @param {number} by */
function stepRun(by) {
  const runs = all(".runs a");
  const next = runs[runs.findIndex((run) => run.ariaCurrent) + by];
  next?.click();
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {string} selector */
function all(selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
}
