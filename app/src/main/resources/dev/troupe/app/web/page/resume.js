// Takes a stopped run further, as it is or with a higher limit, a mended plan or another verify.

import { actionButton } from "./actions.js";
import { get, post } from "./api.js";
import { focusAfterDraw, h } from "./dom.js";
import { askForEdit, EDITORS } from "./edits.js";
import { ask } from "./form.js";
import { withoutFlags } from "./links.js";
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
 * Resumes at once, unless a limit paused the run. Then it asks for the new limit.
 * @param {Overview} run
 */
export async function goOn(run) {
  const suggested = run.next.find((step) => step.kind === "resume")?.arguments.limits ?? {};
  if (Object.keys(suggested).length === 0) return resumeAndWatch(run);
  /** @type {Settings} */
  const settings = await get(`runs/${run.run}/settings`);
  const fields = [h("p", {}, withoutFlags(run.reason ?? "")), limitFields(Object.keys(suggested), settings, suggested)];
  ask("Resume with a higher limit", "Resume", fields, (value) => {
    // An empty field sends the old limit, so that the server says why it is too low.
    const old = Object.fromEntries(Object.keys(suggested).map((name) => [name, settings.limits[name]]));
    return resumeAndWatch(run, { options: { ...old, ...typedLimits(value) } });
  }, run.run);
}

/**
 * @param {Overview} run
 * @param {Record<string, string>} suggested higher limits for the agents
 */
function retry(run, suggested) {
  const allowances = run.next.find((step) => step.kind === "allow")?.arguments.allow ?? [];
  const met = Object.keys(suggested);
  return askForEdit(run, EDITORS.retry, "Retry", (settings, value, problem) => [
    h("p", {}, "What is unfinished starts again, and what has landed stays."),
    met.length > 0 && limitFields(met, settings, suggested),
    allowances.length > 0 &&
      h("label.choice", {}, h("input", { type: "checkbox", name: "allow" }), ` Accept the tests as they are (${allowances.join(", ")})`),
    settings.plan && h("details", {}, h("summary", {}, "Mend the plan"), planField(settings.plan, false)),
    problem,
    run.mode === "run" && h("details", { open: run.verified === false }, h("summary", {}, "Mend verify"), verifyFields(settings, value)),
    h("details", {}, h("summary", {}, "Change the budget and the limits"),
      limitFields(LIMITS.filter((name) => !met.includes(name)), settings)),
  ], (settings, value, basedOn) => {
    const { plan, options } = changes(value, settings);
    return resume(run, { retry: true, based_on: basedOn, plan, options: { ...options, ...(value("allow") && { allow: allowances }) } });
  });
}

/**
 * Changes a run that is only planned, and leaves it planned.
 * @param {Overview} run
 */
export function editPlan(run) {
  return askForEdit(run, EDITORS.plan, "Save", (settings, value, problem) => [
    planField(settings.plan ?? "", true),
    problem,
    h("details", {}, h("summary", {}, "Change verify"), verifyFields(settings, value)),
    h("details", {}, h("summary", {}, "Change the budget and the limits"), limitFields(LIMITS, settings)),
  ], (settings, value, basedOn) => resume(run, { plan_only: true, based_on: basedOn, ...changes(value, settings) }));
}

/** @param {Overview} run */
function changeVerify(run) {
  return askForEdit(run, EDITORS.verify, "Verify", (settings, value, problem) => [
    h("p", {}, withoutFlags(run.reason ?? "")),
    verifyFields(settings, value),
    problem,
  ], (settings, value, basedOn) => {
    const { options } = changes(value, { ...settings, plan: null });
    if (!options.verify) throw new Error("These are the commands that were red. Change one, or add another.");
    return resume(run, { based_on: basedOn, options });
  });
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
 * Gives the command that each verify field begins with. The last field is for a new one, and a draft may need further fields.
 * @param {Settings} settings
 * @param {FieldValues} value
 */
function verifySlots(settings, value) {
  const slots = [...settings.verify, ""];
  const drafted = Number(value("verify fields"));
  while (slots.length < drafted) slots.push("");
  return slots;
}

/**
 * A command may have several lines, so each has a field of its own.
 * @param {Settings} settings
 * @param {FieldValues} value
 */
function verifyFields(settings, value) {
  const slots = verifySlots(settings, value);
  const length = h("input", { type: "hidden", name: "verify fields", value: slots.length, "data-drafted": true });
  return h("div.fields", {}, length, slots.map((command, index) =>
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
  const before = verifySlots(settings, value);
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
  change_verify: button("Change verify…", (_, run) => changeVerify(run)),
  allow: button("Accept the tests", (step, run) => resume(run, { options: { allow: step.arguments.allow } })),
};
