// Shows a run's settings, and the fields that change them at its start or at a resume.

import { h } from "./dom.js";

/** @type {Record<string, string>} */
const LIMIT_LABELS = {
  "max-cost": "Dollars for the run",
  "max-tokens": "Tokens for the run",
  "max-time": "Time for the run",
  "max-agents": "Agents in the run",
  "agent-steps": "Steps per agent",
  "agent-cost": "Dollars per agent",
  "agent-tokens": "Tokens per agent",
  "agent-time": "Time per agent",
};

export const LIMITS = Object.keys(LIMIT_LABELS);

/**
 * Calls each limit by the label of its field, in a sentence of the server's that names its flag.
 * @param {string} text
 */
export const withLabels = (text) => text.replace(/--([a-z-]+)/g, (flag, name) => (name in LIMIT_LABELS ? `“${LIMIT_LABELS[name]}”` : flag));

/**
 * One row of a list of terms, or nothing if it has no value.
 * @param {string} name
 * @param {Child} value
 */
export function term(name, value) {
  const absent = !value || (Array.isArray(value) && value.length === 0);
  return !absent && h("div", {}, h("dt", {}, name), h("dd", {}, value));
}

/** @param {Settings} settings */
export function settingTerms(settings) {
  /** @type {(name: string | null) => Child} */
  const model = (name) => name && h("span.mono", {}, name);
  return [
    term("Model", model(settings.model) || "None is set, so only a plan's commands can run."),
    term("Planner", model(settings.planner_model)),
    term("Second tries", model(settings.stronger_model)),
    term("Budget", settings.budget),
    term("Each agent", `${settings.agent_limits}; ${settings.parallel} at once`),
    term("Sandbox", [settings.sandbox, settings.sandbox_warning && h("p.caution", {}, settings.sandbox_warning)]),
    term("Network", settings.network),
  ];
}

/**
 * @param {string} label
 * @param {Child} input
 * @param {Child} [hint]
 */
export const field = (label, input, hint) => h("label.field", {}, h("span", {}, label), input, hint && h("small", {}, hint));

/**
 * A field that is left empty keeps the present limit, which is its placeholder.
 * @param {string[]} names
 * @param {Settings | null} settings
 * @param {Record<string, string>} [suggested]
 */
export function limitFields(names, settings, suggested = {}) {
  return h("div.limits", {}, names.map((name, index) =>
    field(LIMIT_LABELS[name] ?? name,
      h("input", {
        name, defaultValue: suggested[name], placeholder: settings?.limits[name], autocomplete: "off",
        autofocus: index === 0 && name in suggested,
      }),
      name in suggested && `It was ${settings?.limits[name]}.`)));
}

/**
 * @param {FieldValues} value
 * @returns {Record<string, string | string[]>} the limits that were typed
 */
export function typedLimits(value) {
  return Object.fromEntries(LIMITS.map((name) => [name, value(name).trim()]).filter(([, text]) => text));
}
