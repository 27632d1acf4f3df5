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

  catch_up: (step, run, look) =>
    h(`button${look}`, { type: "button", onclick: () => catchUp(run, step.arguments.onto ?? "") }, "Catch up…"),
  report: link("Pull request", "pull-request"),
  split: (_, run, look) => h(`button${look}`, { type: "button", onclick: () => split(run) }, "Split…"),
  publish: (_, run, look) => h(`button${look}`, { type: "button", onclick: () => publish(run) }, "Publish…"),
};

/** Only a terminal can carry on a chat, so these steps of a chat show their commands. */
const DRIVING = ["run_plan", "resume", "verify", "retry", "allow", "name_model", "catch_up"];

/** @param {Overview} run */
export function nextSteps(run) {
  /** @type {Child[]} */
  const rows = [];
  // A live run needs nothing but its approvals, which have cards of their own.
  for (const step of run.status === "running" ? [] : run.next) {
    const control = run.mode === "chat" && DRIVING.includes(step.kind) ? undefined : CONTROLS[step.kind];
    const main = rows.length === 0 && run.approvals.length === 0;
    const shown = control ? control(step, run, main ? ".primary" : "") : h("code", {}, step.command);
    const purpose = step.purpose.replace(/^[a-z]/, (first) => (step.kind === "catch_up" ? first : first.toUpperCase()));
    if (shown) rows.push(h("li", { "data-kind": step.kind }, shown, h("span", { title: step.command }, purpose)));
  }
  return rows.length > 0 && h("section.next", { "aria-label": "Next steps" },
    h("ul", {}, rows.slice(0, MAX_SHOWN)),
    rows.length > MAX_SHOWN &&
      h("details", {}, h("summary", {}, `More steps (${rows.length - MAX_SHOWN})`), h("ul", {}, rows.slice(MAX_SHOWN))));
}
