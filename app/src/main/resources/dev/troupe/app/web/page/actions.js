// What a person can do to a run.

import { messageOf, post } from "./api.js";
import { toast } from "./dialog.js";
import { h } from "./dom.js";
import { ask } from "./form.js";
import { refresh } from "./place.js";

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
