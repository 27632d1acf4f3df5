// What to do next with a run. The server decides on the steps and words them, as it does for the terminal.

import { h } from "./dom.js";
import { toRun } from "./place.js";
import { publish, split } from "./publish.js";
import { catchUp } from "./rework.js";
import { RESUME_CONTROLS } from "./resume.js";

/** The other steps are folded away. */
const MAX_SHOWN = 2;

/**
 * Gives the button or the link of a step, or null if the page shows that step elsewhere.
 * `look` is ".primary" for the main step and "" for the others, to be put after the tag, as in `button${look}`.
 * @typedef {(step: NextStep, run: Overview, look: string) => Child} Control
 */

/** @type {(label: string, tab: string, params?: (step: NextStep) => Params) => Control} */
const link = (label, tab, params = () => ({})) => (step, run, look) =>
  h(`a.button${look}`, { href: toRun(run.run, tab, params(step)) }, label);

/**
 * The control of each kind of step. A kind that has no entry shows its command.
 * @type {Record<string, Control>}
 */
const CONTROLS = {
  approve: () => null,
  journal: () => null,

  ...RESUME_CONTROLS,

  transcript: link("Transcript", "agents", (step) => ({ agent: step.arguments.task })),
  logs: link("Output", "output", (step) => ({ task: step.arguments.task })),

  diff: link("Review the changes", "changes"),
  diff_patterns: link("By pattern", "changes", () => ({ view: "patterns" })),
  diff_by_model: link("By a model", "changes", () => ({ by: "model" })),

  catch_up: (step, run, look) =>
    h(`button${look}`, { type: "button", onclick: () => catchUp(run, step.arguments.onto ?? "") }, "Catch up…"),
  report: link("Pull request", "pull-request"),
  split: (_, run, look) => h(`button${look}`, { type: "button", onclick: () => split(run) }, "Split…"),
  publish: (_, run, look) => h(`button${look}`, { type: "button", onclick: () => publish(run) }, "Publish…"),
};

/** Only a terminal can carry on a chat, so these steps of a chat show their commands. */
const DRIVING = ["run_plan", "resume", "verify", "retry", "allow", "change_verify", "name_model", "catch_up"];

/**
 * The steps that a tab leaves out, because they lead to it or it has their controls itself.
 * @type {Record<string, string[]>}
 */
const ON_TAB = {
  plan: ["run_plan"],
  changes: ["diff", "diff_patterns", "diff_by_model"],
  "pull-request": ["report", "catch_up", "split", "publish", "apply"],
  agents: ["transcript"],
  output: ["logs"],
};

/** The end of a purpose may name a flag, which a control's dialog has a field for. */
const FLAG_ADVICE = /(; | \()[^;(]*--.*$/;

/**
 * @param {Overview} run
 * @param {string} tab the one that is open
 */
export function nextSteps(run, tab) {
  /** @param {NextStep} step */
  const needsTerminal = (step) => run.mode === "chat" && DRIVING.includes(step.kind);
  // A live run needs nothing but its approvals, which have cards of their own.
  const steps = (run.status === "running" ? [] : run.next).filter((step) => needsTerminal(step) || !ON_TAB[tab]?.includes(step.kind));
  if (tab === "changes") steps.sort((a, b) => Number(b.kind === "report") - Number(a.kind === "report"));
  const tabHasMainStep = tab === "pull-request" ? run.status === "succeeded" : tab === "plan" && run.estimate !== null;
  /** @type {Child[]} */
  const rows = [];
  for (const step of steps) {
    const control = needsTerminal(step) ? undefined : CONTROLS[step.kind];
    const main = rows.length === 0 && run.approvals.length === 0 && !tabHasMainStep;
    const shown = control ? control(step, run, main ? ".primary" : "") : h("code", {}, step.command);
    const purpose = (control ? step.purpose.replace(FLAG_ADVICE, "") : step.purpose)
      .replace(/^[a-z]/, (first) => (step.kind === "catch_up" ? first : first.toUpperCase()));
    if (shown) rows.push(h("li", { "data-kind": step.kind }, shown, h("span", { title: step.command }, purpose)));
  }
  return rows.length > 0 && h("section.next", { "aria-label": "Next steps" },
    h("ul", {}, rows.slice(0, MAX_SHOWN)),
    rows.length > MAX_SHOWN &&
      h("details", {}, h("summary", {}, `More steps (${rows.length - MAX_SHOWN})`), h("ul", {}, rows.slice(MAX_SHOWN))));
}
