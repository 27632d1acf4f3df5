// The form that starts a run.

import { get, messageOf, post } from "./api.js";
import { toast } from "./dialog.js";
import { h, useEffect, useState } from "./dom.js";
import { ask } from "./form.js";
import { toRun } from "./place.js";
import { field, limitFields, LIMITS, settingTerms, term, typedLimits } from "./settings.js";

/** @typedef {{label: string, hint: string, example: string, first?: string, now?: string}} Kind */

/** @type {Record<"goal" | "questions" | "plan", Kind>} */
const KINDS = {
  goal: {
    label: "Goal",
    hint: "The result is a branch, and your checkout is not touched.",
    example: "Replace OldLog with Log everywhere",
    first: "Only the planner is paid for. You read its plan, then start, sample or discard it.",
    now: "The planner may then do a small goal itself, which is cheaper.",
  },
  questions: {
    label: "Questions",
    hint: "One question a line. Agents only read, and give one cited answer.",
    example: "Where is the cache filled?",
  },
  plan: {
    label: "Plan",
    hint: "A plan in YAML or JSON. Its commands count as yours, and run unasked.",
    example: "tasks:\n  - id: api\n    prompt: Add Log.",
    first: "Nothing is spent. You see its counts, then start, sample or discard it.",
    now: "Its tasks start as soon as it has been checked.",
  },
};

/** @param {FieldValues} value */
const kindOf = (value) => /** @type {keyof KINDS} */ (value("kind") || "goal");

/** @param {FieldValues} value */
const plansFirst = (value) => kindOf(value) !== "questions" && value("when") !== "now";

/** @param {string} text */
const linesOf = (text) => text.split("\n").filter((line) => line.trim());

export function startRun() {
  /** @type {(value: FieldValues, problem: Child) => Child} */
  const fields = (value, problem) => h(NewRunFields, { value, problem });
  ask("New run", (value) => (plansFirst(value) ? "Show the plan" : "Start"), fields, start, "");
}

/** @param {FieldValues} value */
async function start(value) {
  const kind = kindOf(value);
  const verify = kind !== "questions" && value("verify").trim();
  /** @type {Run} */
  const run = await post("runs", {
    [kind]: kind === "questions" ? linesOf(value("text")) : value("text"),
    plan_only: plansFirst(value),
    options: { ...typedLimits(value), ...(verify && { verify: [verify] }) },
    params: kind === "plan" ? paramsOf(value("params")) : {},
  });
  if (run.notices?.length) toast(run.notices.join("\n"));
  location.hash = toRun(run.run, plansFirst(value) ? "plan" : "overview");
}

/** @param {string} text */
function paramsOf(text) {
  return Object.fromEntries(linesOf(text).map((line) => {
    const sign = line.indexOf("=");
    if (sign < 1) throw new Error(`A param is NAME=VALUE, and this line is not: ${line}`);
    return [line.slice(0, sign).trim(), line.slice(sign + 1)];
  }));
}

/**
 * The fields of the other kinds are hidden and not removed, so that they keep their text.
 * @param {{value: FieldValues, problem: Child}} props
 */
function NewRunFields({ value, problem }) {
  const [settings, setSettings] = useState(/** @type {Settings | null} */ (null));
  const [trouble, setTrouble] = useState("");
  useEffect(() => void get("settings").then(setSettings, (error) => setTrouble(messageOf(error))), []);
  const chosen = kindOf(value);
  const kind = KINDS[chosen];
  const reads = chosen === "questions";
  /** @type {(name: string, choice: string, first: boolean) => Child} */
  const radio = (name, choice, first) => h("input", { type: "radio", name, value: choice, defaultChecked: first });
  return [
    h("div.choices", { role: "radiogroup", "aria-label": "Kind of run" },
      Object.entries(KINDS).map(([name, each]) => h("label", {}, radio("kind", name, name === "goal"), each.label))),
    h(chosen === "plan" ? "textarea.mono" : "textarea", {
      name: "text", rows: chosen === "plan" ? 10 : 3, required: true, autofocus: true, "aria-label": "What to do",
      placeholder: kind.example, spellcheck: chosen !== "plan",
    }),
    problem,
    h("p.muted", {}, kind.hint),
    h("div", { hidden: chosen !== "plan" },
      field("Params", h("textarea.mono", { name: "params", rows: 1, placeholder: "new=Log" }), "One NAME=VALUE a line.")),
    h("div", { hidden: reads },
      field("Verify command", h("textarea.mono", { name: "verify", rows: 1, placeholder: "npm test" }), verifyHint(settings, chosen))),
    h("div.when", { role: "radiogroup", "aria-label": "When to start", hidden: reads },
      h("label", {}, radio("when", "first", true), h("b", {}, "Plan first"), h("small", {}, kind.first)),
      h("label", {}, radio("when", "now", false), h("b", {}, "Start at once"), h("small", {}, kind.now))),
    h("dl.terms.settings", {},
      settings ? settingTerms(settings) : term("Settings", trouble || "Loading…"),
      term("Your changes", Object.entries(typedLimits(value)).map(([name, text]) => `${name} ${text}`).join(", ")),
      !reads && term("Verify", settings?.verify.map((command) => h("pre", {}, command)))),
    h("details", {},
      h("summary", {}, "Change the budget and the limits"), limitFields(LIMITS, settings)),
  ];
}

/**
 * @param {Settings | null} settings
 * @param {string} kind
 */
function verifyHint(settings, kind) {
  const own = kind === "plan" ? " The plan's own verify runs too." : "";
  if (!settings?.verify.length) return `It judges the whole result.${own || " If you give none, the planner proposes one."}`;
  return `It ${settings.verify_by_flag ? "runs as well as" : "replaces"} the verify that is shown below.${own}`;
}
