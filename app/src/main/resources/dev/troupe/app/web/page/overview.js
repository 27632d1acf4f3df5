// The first tab: the result, the task graph and the timeline.

import { get } from "./api.js";
import { h } from "./dom.js";
import { number } from "./format.js";
import { graph } from "./graph.js";
import { badge, card, empty, offsetOf, pager } from "./parts.js";
import { toRun } from "./place.js";
import { timeline, UNFOLDED_ROWS } from "./timeline.js";

const TASKS_A_PAGE = 40;
const MAX_CITATIONS = 100;
const MAX_TEST_NAMES = 50;

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function overviewView(place, run) {
  const path = `runs/${run.run}/agents`;
  const { open } = place.params;
  /** @type {[Agents, Agents | null]} */
  const [top, inner] = await Promise.all([
    get(path, { offset: offsetOf(place, "offset"), limit: TASKS_A_PAGE }),
    open ? get(path, { parent: open, offset: offsetOf(place, "inner"), limit: UNFOLDED_ROWS }) : null,
  ]);
  if (top.total === 0) return [result(run), empty("No task has started.")];
  const tasks = top.agents.filter((agent) => agent.task);
  const pages = () => pager(place, "offset", TASKS_A_PAGE, top.total);
  return [
    result(run),
    tasks.length > 0 && card("Tasks", pages(), graph(run, tasks)),
    card("Timeline", pages(), timeline(place, run, top, inner)),
  ];
}

/** @param {Tests} compared */
function tests(compared) {
  /** @param {TestCounts} counts */
  const tally = (counts) => `${number(counts.passed)} passed, ${number(counts.failed)} failed, ${number(counts.skipped)} skipped`;
  /** @type {(label: string, names: string[]) => Child} */
  const list = (label, names) => names.length > 0 &&
    h("p.chips", {}, h("b", {}, label), names.slice(0, MAX_TEST_NAMES).map((name) => h("code", {}, name)),
      names.length > MAX_TEST_NAMES && h("span.muted", {}, "and more"));
  return [
    h("p.tests", {}, h("b", {}, "Tests: "), tally(compared.result), h("span.muted", {}, ` (on the base ${tally(compared.base)})`)),
    list("New failures", compared.new_failures),
    list("Gone or skipped", compared.lost),
    list("Failed on the base too", compared.known_failures),
  ];
}

/** @param {Overview} run */
function result(run) {
  if (!["succeeded", "failed"].includes(run.status) || !run.summary) return null;
  const changes = run.branch !== null && run.status === "succeeded" && run.mode !== "investigate";
  return card(run.mode === "investigate" ? "Answer" : "Result", changes && h("code", {}, `troupe apply ${run.run}`),
    h("div.padded", {},
      h("p.prose", {}, run.summary),
      run.checks.map((check) => h("p.check", {}, badge(check.passed ? "passed" : "red"), h("code", {}, check.command),
        h("a", { href: toRun(run.run, "journal", { kind: "verify.finished" }) }, "Output"))),
      run.tests && tests(run.tests),
      run.assumptions.map((text) => h("p", {}, h("b", {}, "Assumed: "), text)),
      run.review && h("p.prose", {}, h("b", {}, "Review: "), run.review.summary),
      run.review && run.review.findings.map((found) =>
        h("p", {}, h("code", {}, found.line === null ? found.path : `${found.path}:${found.line}`), ` ${found.text}`)),
      run.citations.length > 0 && h("p.chips", {},
        run.citations.slice(0, MAX_CITATIONS).map((cited) =>
          h(cited.valid ? "code" : "code.invalid", { title: cited.text ?? "" }, `${cited.path}:${cited.line}${cited.valid ? "" : " (not found)"}`)))));
}
