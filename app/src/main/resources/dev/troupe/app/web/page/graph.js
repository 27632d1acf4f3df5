// The tasks as boxes, each to the right of those that it needs. A task's shards are one box.

import { h, svg } from "./dom.js";
import { count, number, sum } from "./format.js";
import { dot, progress, statusOf } from "./parts.js";
import { toRun } from "./place.js";

// All in pixels.
const MIN_WIDTH = 196;
const MAX_WIDTH = 380;
const HEIGHT = 62;
const GAP_ACROSS = 52;
const GAP_DOWN = 18;
const MARGIN = 16;

/** @typedef {{task: Agent, column: number, x: number, y: number}} Box */

/**
 * @param {Overview} run
 * @param {Agent[]} tasks
 */
export function graph(run, tasks) {
  const boxWidth = Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, ...tasks.map(widthOf)));
  const boxes = layOut(tasks, boxWidth);
  const edges = [...boxes.values()].flatMap((to) =>
    to.task.needs.map((id) => boxes.get(id)).filter((from) => from !== undefined).map((from) => edge(from, to, boxWidth)));
  if (edges.length === 0) return h("div.tiles", { style: `--box: ${boxWidth}px` }, tasks.map((task) => node(run, task, "")));
  const width = Math.max(...[...boxes.values()].map((box) => box.x)) + boxWidth + MARGIN;
  const height = Math.max(...[...boxes.values()].map((box) => box.y)) + HEIGHT + MARGIN;
  return h("div.scroll.canvas", {},
    h("div.graph", { style: `width: ${width}px; height: ${height}px` },
      svg("svg", { width, height, "aria-hidden": "true" }, edges),
      [...boxes.values()].map((box) =>
        node(run, box.task, `left: ${box.x}px; top: ${box.y}px; width: ${boxWidth}px; height: ${HEIGHT}px`))));
}

/**
 * Estimates the width that a box needs for its whole name, beside its dot and its status or its count of shards.
 * @param {Agent} task
 */
const widthOf = (task) => 9 * task.id.length + (sum(task.shards) ? 150 : 110);

/**
 * A task's column is the length of its longest chain of needs. Within one, tasks sit near those that they need.
 * @param {Agent[]} tasks
 * @param {number} boxWidth
 */
function layOut(tasks, boxWidth) {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  /** @type {Map<string, Box>} */
  const boxes = new Map();
  /** @type {(task: Agent) => Box} */
  const boxOf = (task) => {
    let box = boxes.get(task.id);
    if (!box) {
      // Entered before its needs are, so that the tasks of a replaced plan cannot form a loop with the new ones.
      box = { task, column: 0, x: 0, y: 0 };
      boxes.set(task.id, box);
      box.column = Math.max(0, ...needed(task).map((need) => need.column + 1));
    }
    return box;
  };
  /** @param {Agent} task */
  const needed = (task) => task.needs.flatMap((id) => byId.get(id) ?? []).map(boxOf);
  /** @type {Box[][]} */
  const columns = [];
  tasks.map(boxOf).forEach((box) => (columns[box.column] ??= []).push(box));
  const tallest = Math.max(...columns.flatMap((column) => column.length));
  /** @param {Box} box */
  const pull = (box) => needed(box.task).reduce((total, need, _, all) => total + need.y / all.length, 0);
  columns.forEach((column) =>
    column.sort((a, b) => pull(a) - pull(b)).forEach((box, row) => {
      box.x = MARGIN + box.column * (boxWidth + GAP_ACROSS);
      box.y = MARGIN + (row + (tallest - column.length) / 2) * (HEIGHT + GAP_DOWN);
    }));
  return boxes;
}

/**
 * @param {Box} from
 * @param {Box} to
 * @param {number} boxWidth
 */
function edge(from, to, boxWidth) {
  const [x1, y1, x2, y2] = [from.x + boxWidth, from.y + HEIGHT / 2, to.x, to.y + HEIGHT / 2];
  const bend = GAP_ACROSS / 2;
  // An edge that skips a column passes below its start, in the gap between rows, and not behind a box beside it.
  const lane = y1 + (HEIGHT + GAP_DOWN) / 2;
  const detour = to.column - from.column > 1
    ? `C${x1 + bend},${y1} ${x1 + bend},${lane} ${x1 + GAP_ACROSS},${lane} H${x2 - GAP_ACROSS} C${x2 - bend},${lane}`
    : `C${x1 + bend},${y1}`;
  return svg("path", { d: `M${x1},${y1} ${detour} ${x2 - bend},${y2} ${x2 - 6},${y2} H${x2} m-6,-4 l5,4 l-5,4`,
    "data-status": from.task.status });
}

/**
 * @param {Overview} run
 * @param {Agent} task
 * @param {string} style
 */
function node(run, task, style) {
  const shards = sum(task.shards);
  const status = statusOf(task, run);
  const failed = ["failed", "limit"].filter((each) => task.shards[each]).join(",");
  const href = toRun(run.run, "agents", shards ? { parent: task.id, status: failed } : { agent: task.id });
  const about = task.prompt ?? task.command ?? "";
  const title = task.needs.length ? `${about}\nNeeds: ${task.needs.join(", ")}` : about;
  return h("a.node", { href, style, title, "data-status": status },
    h("span.name", {}, dot(status), h("b", {}, task.id),
      h("small", {}, shards ? `${number(task.shards.done ?? 0)}/${count(shards, "shard")}` : status)),
    shards ? progress(task.shards) : h("small.about", {},
      task.provider_wait && status === "waiting" ? "for the provider" : task.reason ?? about));
}
