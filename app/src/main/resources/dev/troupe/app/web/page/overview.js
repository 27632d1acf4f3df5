// The first tab: what runs, what failed, the result, the task graph and the timeline.

import { runningCommands, WARNINGS_IN_HEAD } from "./activity.js";
import { answer } from "./answer.js";
import { get } from "./api.js";
import { h } from "./dom.js";
import { FAILURES_A_PAGE, tests, unfinishedTasks, verifyFailure } from "./failures.js";
import { graph } from "./graph.js";
import { outputLink, withTaskLinks } from "./links.js";
import { markdown, withCode } from "./markdown.js";
import { badge, card, empty, excusedBadge, offsetOf, pager } from "./parts.js";
import { toRun } from "./place.js";
import { timeline, UNFOLDED_ROWS } from "./timeline.js";

const TASKS_A_PAGE = 40;
const REMARKS_A_PAGE = 20;

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function overviewView(place, run) {
  const path = `runs/${run.run}/agents`;
  const { open } = place.params;
  /** @type {[Agents, Agents | null, Failures]} */
  const [top, inner, failures] = await Promise.all([
    get(path, { offset: offsetOf(place, "offset"), limit: TASKS_A_PAGE }),
    open ? get(path, { parent: open, offset: offsetOf(place, "inner"), limit: UNFOLDED_ROWS }) : null,
    get(`runs/${run.run}/failures`, { offset: offsetOf(place, "failure"), limit: FAILURES_A_PAGE }),
  ]);
  const above = [
    runningCommands(run),
    unfinishedTasks(place, run, failures),
    failures.verify && verifyFailure(run, failures.verify),
    result(place, run),
    review(place, run),
    run.assumptions.length > 0 && remarks(place, "Assumptions", "assumption", run.assumptions, withCode),
    warnings(place, run),
  ];
  if (top.total === 0) return [above, empty("No task has started.")];
  const tasks = top.agents.filter((agent) => agent.task);
  const pages = () => pager(place, "offset", TASKS_A_PAGE, top.total);
  return [
    above,
    tasks.length > 0 && card("Tasks", pages(), graph(run, tasks)),
    card("Timeline", pages(), timeline(place, run, top, inner)),
  ];
}

/**
 * The head of the run shows the first few.
 * @param {Place} place
 * @param {Overview} run
 */
function warnings(place, run) {
  return run.warnings.length > WARNINGS_IN_HEAD &&
    remarks(place, "Warnings", "warning", run.warnings, (text) => withTaskLinks(run, text, run.names));
}

/**
 * @param {Place} place
 * @param {Overview} run
 */
function review(place, run) {
  return run.review && remarks(place, "Review", "finding", run.review.findings, ({ path, line, text }) => [
    h("a.mono", { href: toRun(run.run, "changes", { path, at: line }) }, line === null ? path : `${path}:${line}`), ` ${text}`,
  ], run.review.summary);
}

/**
 * A card with a list that is shown a page at a time.
 * @template T
 * @param {Place} place
 * @param {string} title
 * @param {string} name the parameter that holds the offset. The page scrolls to the card if the address sets it to 0.
 * @param {T[]} items
 * @param {(item: T) => Child} show
 * @param {string} [lead] goes before the items
 */
function remarks(place, title, name, items, show, lead) {
  const offset = offsetOf(place, name);
  return card(title, pager(place, name, REMARKS_A_PAGE, items.length),
    h(`ul.remarks.${name}s`, { "data-target": place.params[name] === "0" },
      lead && h("li", {}, markdown(lead)),
      items.slice(offset, offset + REMARKS_A_PAGE).map((item) => h("li", {}, show(item)))));
}

/**
 * @param {Place} place
 * @param {Overview} run
 */
function result(place, run) {
  if (!["succeeded", "failed"].includes(run.status) || !run.summary) return null;
  return card(run.mode === "investigate" ? "Answer" : "Result", null,
    h("div.padded", {},
      answer(place, run),
      run.checks.map((check) => h("p.check", {},
        check.passed && check.exit !== 0 ? excusedBadge() : badge(check.passed ? "passed" : "red"),
        h("code", {}, check.command), outputLink(run, null, "a", "Output"))),
      run.tests && run.verified !== false && tests(run.tests)));
}
