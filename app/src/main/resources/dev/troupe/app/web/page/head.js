// What stands above every tab of a run: its goal, its figures, and what waits for a person.

import { cancel } from "./actions.js";
import { atWork, banners } from "./activity.js";
import { Approvals } from "./approvals.js";
import { h } from "./dom.js";
import { cacheRate, compact, count, day, dollars, duration, number, sum, tokens } from "./format.js";
import { nextSteps } from "./next.js";
import { badge, excusesFailures, progress } from "./parts.js";

/**
 * The head is brief on every tab but the Overview, so that the tab's own content is on the first screen.
 * @param {Overview} run
 * @param {string} tab the one that is open
 */
export function head(run, tab) {
  const brief = tab !== "overview";
  return [
    h(brief ? "header.run.brief" : "header.run", {},
      h("div", {},
        h("h1", { title: run.goal.slice(0, 2000) }, run.goal.slice(0, 2000) || run.run),
        h("p.facts", {}, badge(run.status),
          run.status === "running" && h("span.activity", {}, atWork(run)),
          h("span.mono", {}, run.branch ?? run.run),
          h("span.origin", {}, `from ${run.base.slice(0, 8)}`),
          h("span.origin", {}, day(run.started)))),
      h("div.buttons", {}, buttons(run))),
    banners(run, brief),
    h(Approvals, { key: `approvals ${run.run}`, run }),
    nextSteps(run, tab),
    figures(run),
  ];
}

/** @param {Overview} run */
function buttons(run) {
  const resumable = ["paused", "interrupted"].includes(run.status);
  return [
    (resumable || run.status === "running") && h("button", { type: "button", onclick: () => cancel(run) }, "Cancel run"),
  ];
}

/** @param {Overview} run */
function figures(run) {
  const calls = run.models.reduce((total, model) => total + model.calls, 0);
  const excused = excusesFailures(run);
  const verdict = run.verified === null ? "none" : run.verified ? "passed" : "red";
  /** @type {(name: string, value: Child, detail: Child) => Child} */
  const figure = (name, value, detail) => h("div", {}, h("dt", {}, name), h("dd", {}, h("b", {}, value), detail));
  /** @param {string} text */
  const small = (text) => h("small", {}, text);
  const unplanned = run.status === "running" && run.mode === "run" ? "being planned" : "none planned";
  return h("dl.figures", {},
    sum(run.counts) > 0
      ? figure("Tasks done", `${number(run.counts.done ?? 0)} of ${number(sum(run.counts))}`, progress(run.counts))
      : figure("Tasks", run.plan.tasks ? `${number(run.plan.tasks)} planned` : "–", small(run.plan.tasks ? "none started" : unplanned)),
    figure("Time", duration(run.millis), small(run.status === "running" ? atWork(run) : count(run.seq, "event"))),
    figure("Tokens", compact(tokens(run.usage)), small(`${cacheRate(run.usage)} of input cached`)),
    figure("Cost", dollars(run.usage.cost_usd), small(count(calls, "model call"))),
    figure("Verify", h("span.verdict", { "data-status": excused ? "excused" : verdict }, run.verified === null ? "–" : verdict),
      small(excused ? "with known failures" : run.checks.length ? count(run.checks.length, "check") : "no verdict")));
}
