// Takes a stopped run further, as it is or with a higher limit, a mended plan or another verify.

import { actionButton } from "./actions.js";
import { get, post } from "./api.js";
import { focusAfterDraw, h } from "./dom.js";
import { ask } from "./form.js";
import { here, toRun } from "./place.js";
import { field, limitFields, LIMITS, typedLimits } from "./settings.js";

/** @typedef {import("./next.js").Control} Control */

const PLAN_HINT = "Once you edit the plan, its commands count as yours, and run unasked. " +
  "While it says network: false, they and verify have no network.";

/**
 * @param {Run} run
 * @param {object} [body]
 */
export async function resume(run, body = {}) {
  await post(`runs/${run.run}/resume`, body);
  focusAfterDraw(".run h1");
}

/**
 * Resumes, and opens the Overview, where the work shows.
 * @param {Run} run
 * @param {object} [body]
 */
export async function resumeAndWatch(run, body) {
  await resume(run, body);
  location.hash = toRun(run.run);
}

/**
 * A draft belongs to one stop of the run, so that it never covers a newer plan or suggestion.
 * @param {Overview} run
 */
const draftScope = (run) => `${run.run} ${run.kinds["run.resumed"] ?? 0}`;

/**
 * Resumes at once, unless a limit paused the run. Then it asks for the new limit.
 * @param {Overview} run
 */
export async function goOn(run) {
  const suggested = run.next.find((step) => step.kind === "resume")?.arguments.limits ?? {};
  if (Object.keys(suggested).length === 0) return resumeAndWatch(run);
  /** @type {Settings} */
  const settings = await get(`runs/${run.run}/settings`);
  const fields = [h("p", {}, run.reason), limitFields(Object.keys(suggested), settings, suggested)];
  ask("Resume with a higher limit", "Resume", fields, (value) => {
    // An empty field sends the old limit, so that the server says why it is too low.
    const old = Object.fromEntries(Object.keys(suggested).map((name) => [name, settings.limits[name]]));
    return resumeAndWatch(run, { options: { ...old, ...typedLimits(value) } });
  }, draftScope(run));
}

/**
 * @param {Overview} run
 * @param {Record<string, string>} suggested higher limits for the agents
 */
async function retry(run, suggested) {
  /** @type {Settings} */
  const settings = await get(`runs/${run.run}/settings`);
  const allowances = run.next.find((step) => step.kind === "allow")?.arguments.allow ?? [];
  const met = Object.keys(suggested);
  /** @type {(value: FieldValues, problem: Child) => Child} */
  const fields = (_, problem) => [
    h("p", {}, "What is unfinished starts again, and what has landed stays."),
    met.length > 0 && limitFields(met, settings, suggested),
    allowances.length > 0 &&
      h("label.choice", {}, h("input", { type: "checkbox", name: "allow" }), ` Accept the tests as they are (${allowances.join(", ")})`),
    settings.plan && h("details", {}, h("summary", {}, "Mend the plan"), planField(settings.plan, false)),
    problem,
    run.mode === "run" && h("details", { open: run.verified === false }, h("summary", {}, "Mend verify"), verifyFields(settings)),
    h("details", {}, h("summary", {}, "Change the budget and the limits"),
      limitFields(LIMITS.filter((name) => !met.includes(name)), settings)),
  ];
  ask("Retry", "Retry", fields, (value) => {
    const { plan, options } = changes(value, settings);
    return resume(run, { retry: true, plan, options: { ...options, ...(value("allow") && { allow: allowances }) } });
  }, draftScope(run));
}

/**
 * Changes a run that is only planned, and leaves it planned.
 * @param {Overview} run
 */
export async function editPlan(run) {
  /** @type {Settings} */
  const settings = await get(`runs/${run.run}/settings`);
  /** @type {(value: FieldValues, problem: Child) => Child} */
  const fields = (_, problem) => [
    planField(settings.plan ?? "", true),
    problem,
    h("details", {}, h("summary", {}, "Change verify"), verifyFields(settings)),
    h("details", {}, h("summary", {}, "Change the budget and the limits"), limitFields(LIMITS, settings)),
  ];
  ask("Edit the plan", "Save", fields, (value) => resume(run, { plan_only: true, ...changes(value, settings) }), draftScope(run));
}

/**
 * @param {string} yaml
 * @param {boolean} autofocus
 */
function planField(yaml, autofocus) {
  const text = h("textarea.mono", { name: "plan", rows: 16, spellcheck: false, autofocus, defaultValue: yaml });
  return field("The plan, in YAML", text, PLAN_HINT);
}

/**
 * A command may have several lines, so each has a field of its own. The last field is for a new one.
 * @param {Settings} settings
 */
function verifyFields(settings) {
  return h("div.fields", {}, [...settings.verify, ""].map((command, index) =>
    field(command ? `Verify command ${index + 1}` : "A new verify command",
      h("textarea.mono", { name: `verify ${index}`, rows: 1, spellcheck: false, defaultValue: command }))),
    h("small", {}, "Once you change one, they all count as yours: they run unasked, and have the network unless a plan of yours " +
      "says network: false."));
}

/**
 * Only what was changed is sent, since a plan or a command that is sent counts as the person's own.
 * @param {FieldValues} value
 * @param {Settings} settings
 */
function changes(value, settings) {
  /** @type {(typed: string, old: string) => boolean} */
  const differs = (typed, old) => typed.trim() !== old.replace(/\r\n?/g, "\n").trim();
  const before = [...settings.verify, ""];
  const verify = before.map((_, index) => value(`verify ${index}`).trim());
  const options = typedLimits(value);
  if (before.some((old, index) => differs(verify[index] ?? "", old))) {
    options.verify = verify.filter(Boolean);
    if (options.verify.length === 0) throw new Error("Verify cannot be left empty. Give the right command in its place.");
  }
  return { plan: settings.plan && differs(value("plan"), settings.plan) ? value("plan") : undefined, options };
}

/** @type {(label: string, act: (step: NextStep, run: Overview) => Promise<unknown>) => Control} */
const button = (label, act) => (step, run, look) => actionButton(`button${look}`, `${step.kind} ${run.run}`, label, () => act(step, run));

/** @type {Record<string, Control>} */
export const RESUME_CONTROLS = {
  run_plan: (_, run, look) => h(`a.button${look}`, { href: toRun(run.run, "plan") }, "Read and start the plan"),
  resume: (step, run, look) => {
    // The Plan tab has this button itself, beside the estimate.
    if (run.estimate) return here().tab !== "plan" && button("Go on", () => goOn(run))(step, run, look);
    // A run that waits only for approvals would pause again, and it goes on by itself after the last answer.
    const waits = run.status === "paused" && run.approvals.length > 0 && Object.keys(step.arguments.limits ?? {}).length === 0;
    return !waits && button("Resume", () => goOn(run))(step, run, look);
  },
  verify: button("Verify again", (_, run) => resume(run)),
  retry: button("Retry unfinished", (step, run) => retry(run, step.arguments.limits ?? {})),
  allow: button("Accept the tests", (step, run) => resume(run, { options: { allow: step.arguments.allow } })),
};
