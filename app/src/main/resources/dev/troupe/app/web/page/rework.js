// Changes work that has landed: redo, drop, and the move onto a new base.

import { post } from "./api.js";
import { toast } from "./dialog.js";
import { forgetDraft, h, useDraft } from "./dom.js";
import { ask } from "./form.js";

const MAX_ADVICE_CHARACTERS = 8000;
const ENDED = ["done", "failed", "limit", "cancelled", "dropped", "skipped"];

/**
 * The Redo and Drop buttons of a task or a shard. There are none while a process drives the run, or before the task has ended.
 * @param {Overview} run
 * @param {string} task
 * @param {string} [status] the task's
 * @returns {Child}
 */
export function reworkButtons(run, task, status = "done") {
  if (run.mode !== "run" || run.branch === null || run.status === "running" || !ENDED.includes(status)) return null;
  /** @type {(verb: string, act: typeof redo) => Child} */
  const button = (verb, act) =>
    h("button.small", { type: "button", key: verb, "aria-label": `${verb} ${task}`, onclick: () => act(run, task, status) }, `${verb}…`);
  return [button("Redo", redo), status !== "dropped" && button("Drop", drop)];
}

/** @param {{draft: string}} props */
function Advice({ draft }) {
  const [value, setValue] = useDraft(draft);
  /** @param {Event} event */
  const oninput = (event) => setValue(/** @type {HTMLTextAreaElement} */ (event.target).value);
  return h("label.labelled", {}, "What should be different? (optional)",
    h("textarea", { name: "text", rows: 4, maxlength: MAX_ADVICE_CHARACTERS, autofocus: true, value, oninput }),
    h("small", {}, "With a text, an agent takes the task, even if it was a command. It reads the text and the earlier patch."));
}

/**
 * @param {Run} run
 * @param {string} task
 * @param {string} status
 */
function redo(run, task, status) {
  const draft = `redo ${run.run} ${task}`;
  const what = status === "done"
    ? "Its work is taken off the branch, the later commits are replayed, and it runs again from the tip."
    : "It runs again from the tip of the branch.";
  const fields = [
    h("p", {}, what, " Then the run goes on, and the branch is verified."),
    h("p.muted", {}, "Tasks that needed it do not run again. If the new attempt fails, the task stays off the branch."),
    h(Advice, { draft }),
  ];
  ask(`Redo ${task}?`, "Redo", fields, async (value) => {
    await post(`runs/${run.run}/redo`, { task, text: value("text").trim() || undefined });
    forgetDraft(draft);
    toast(`${task} runs again.`);
  });
}

/**
 * @param {Run} run
 * @param {string} task
 * @param {string} status
 */
function drop(run, task, status) {
  const what = status === "done"
    ? "Its work is taken off the branch, and the later commits are replayed without it."
    : "It is given up, so it no longer fails the run or holds up the tasks that need it.";
  const fields = [
    h("p", {}, what, " Then the run goes on, and what is left is verified, with no repair."),
    h("p.muted", {}, "The branch as it is now stays under refs/troupe, and you can redo the task later."),
  ];
  ask(`Drop ${task}?`, "Drop", fields, async () => {
    await post(`runs/${run.run}/drop`, { task });
    toast(`${task} was dropped.`);
  });
}

/**
 * @param {Run} run
 * @param {string} ref what the field starts with
 */
export function catchUp(run, ref) {
  const fields = [
    h("p", {}, "The run's commits are replayed on a new base. A commit that conflicts goes back to its task, sharded tasks take the files "
      + "that are new, and the result is verified. Your checkout is not touched."),
    h("label.labelled", {}, "New base",
      h("input.mono", { name: "ref", defaultValue: ref, required: true, autofocus: true, autocomplete: "off", spellcheck: false }),
      h("small", {}, "A branch, a tag or a commit of this repository. Nothing is fetched.")),
  ];
  ask("Catch up with a new base", "Catch up", fields, async (value) => {
    await post(`runs/${run.run}/onto`, { ref: value("ref").trim() });
    toast(`The run now starts from ${value("ref").trim()}.`);
  });
}
