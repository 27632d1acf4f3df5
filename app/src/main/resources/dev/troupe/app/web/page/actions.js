// What a person can do to a run.

import { get, messageOf, post } from "./api.js";
import { ask, toast } from "./dialog.js";
import { forgetDraft, h, useDraft } from "./dom.js";
import { refresh, toRun } from "./place.js";

/** @type {Record<string, {label: string, hint: string, example: string, body: (text: string) => object}>} */
const KINDS = {
  goal: {
    label: "Goal",
    hint: "A planner splits it into tasks. The result is a branch, and your checkout is not touched.",
    example: "Replace OldLog with Log everywhere",
    body: (goal) => ({ goal }),
  },
  questions: {
    label: "Questions",
    hint: "One question a line. Agents only read, and give one cited answer.",
    example: "Where is the cache filled?",
    body: (text) => ({ questions: text.split("\n").filter((line) => line.trim()) }),
  },
  plan: {
    label: "Plan",
    hint: "A plan in YAML or JSON. Its commands count as yours, and run unasked.",
    example: "tasks:\n  - id: api\n    prompt: Add Log.",
    body: (plan) => ({ plan }),
  },
};

function NewRunFields() {
  const [chosen, choose] = useDraft("new run kind", "goal");
  const [text, setText] = useDraft("new run");
  const kinds = Object.entries(KINDS).map(([value, kind]) =>
    h("label", {}, h("input", { type: "radio", name: "kind", value, checked: value === chosen, onchange: () => choose(value) }), kind.label));
  return [
    h("div.choices", { role: "radiogroup", "aria-label": "Kind of run" }, kinds),
    h(chosen === "plan" ? "textarea.mono" : "textarea", {
      name: "text", rows: 7, required: true, autofocus: true, "aria-label": "What to do", placeholder: KINDS[chosen]?.example,
      value: text, oninput: (event) => setText(event.target.value),
    }),
    h("p.muted", {}, KINDS[chosen]?.hint),
  ];
}

export function startRun() {
  ask("New run", "Start", h(NewRunFields, {}), async (value) => {
    /** @type {Run} */
    const run = await post("runs", KINDS[value("kind")]?.body(value("text")) ?? {});
    ["new run", "new run kind"].forEach(forgetDraft);
    if (run.notices?.length) toast(run.notices.join("\n"));
    location.hash = toRun(run.run);
  });
}

/**
 * @param {Run} run
 * @param {string} agent
 */
export function tell(run, agent) {
  const text = h("textarea", { name: "text", rows: 4, required: true, autofocus: true, "aria-label": "Message" });
  ask(`Tell ${agent}`, "Send", text, async (value) => {
    await post(`runs/${run.run}/tell`, { agent, text: value("text") });
    toast(`${agent} will read that with its next turn.`);
  });
}

/**
 * @param {Run} run
 * @param {string} [task] absent for the whole run
 */
export function cancel(run, task) {
  const what = task ?? "this run";
  ask(`Cancel ${what}?`, `Cancel ${what}`, h("p", {}, "What has landed stays, and partial work is kept."), () =>
    post(`runs/${run.run}/cancel`, { task }));
}

/**
 * @param {Run} run
 * @param {boolean} retry
 */
export function resume(run, retry) {
  return post(`runs/${run.run}/resume`, { retry });
}

/**
 * A run that paused for approvals goes on once the last of them is answered.
 * @param {Run} run
 * @param {Approval} approval
 * @param {"approve" | "deny"} verdict
 */
export async function answer(run, approval, verdict) {
  await post(`runs/${run.run}/${verdict}`, { id: approval.id });
  /** @type {Run} */
  const now = await get(`runs/${run.run}/overview`);
  if (now.status === "paused" && now.approvals.length === 0) await resume(run, false);
}

/** The actions under way. They are kept here because a live update rewrites their buttons. */
const busy = new Set();

/**
 * A button that acts at once.
 * @param {string} name the tag and its classes
 * @param {string} key what it acts on, so that it is never taken for the button that was in its place
 * @param {string} label
 * @param {() => Promise<unknown>} act
 */
export function actionButton(name, key, label, act) {
  const onclick = async () => {
    if (busy.has(key)) return;
    busy.add(key);
    refresh();
    await act().catch((error) => toast(messageOf(error)));
    busy.delete(key);
    refresh();
  };
  return h(name, { type: "button", "data-key": key, "aria-busy": busy.has(key) && "true", onclick }, label);
}
