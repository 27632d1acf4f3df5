// Edits of a run's plan and verify. None silently replaces a newer one, and none is dropped without a word.

import { get } from "./api.js";
import { forgetDraft, h, useDraft } from "./dom.js";
import { ask, dialogDraft } from "./form.js";
import { card } from "./parts.js";
import { refresh } from "./place.js";

/** The titles of the dialogs that edit, which also name their drafts. */
export const EDITORS = { plan: "Edit the plan", retry: "Retry", verify: "Change verify" };

/**
 * Asks for an edit of the run's settings. `act` has to send `basedOn`, so that the server refuses an edit of an older plan.
 * @param {Run} run
 * @param {string} title one of EDITORS
 * @param {string} verb
 * @param {(settings: Settings, value: FieldValues, problem: Child) => Child} fields
 * @param {(settings: Settings, value: FieldValues, basedOn: string | undefined) => Promise<unknown>} act
 */
export async function askForEdit(run, title, verb, fields, act) {
  /** @type {() => Promise<Settings>} */
  const load = () => get(`runs/${run.run}/settings`);
  const opened = await load();
  let newest = opened;
  /** @param {FieldValues} value */
  const began = (value) => value("version") || opened.version;
  ask(title, verb, (value, problem) => [
    h("input", { type: "hidden", name: "version", value: opened.version, "data-drafted": true }),
    began(value) !== newest.version && newer(newest),
    fields(opened, value, problem),
  ], async (value) => {
    try {
      await act(opened, value, value("replace") || began(value));
    } catch (error) {
      newest = await load().catch(() => newest);
      throw error;
    }
  }, run.run, () => askForEdit(run, title, verb, fields, act));
}

/** @param {Settings} settings */
function newer({ plan, verify, version }) {
  return h("div.reason.newer-plan", { key: version, "data-status": "paused" },
    h("p", {}, "The plan or its verify was changed after you began this edit. Your text is kept below. " +
      "Bring into it what you want of the newer one, or start over from that."),
    h("details", {}, h("summary", {}, "The newer plan and verify"),
      [plan, ...verify].map((text) => text && h("div.command", {}, h("pre", {}, text)))),
    h("label.choice", {}, h("input", { type: "checkbox", name: "replace", value: version }), " Replace the newer one with mine"));
}

/**
 * Shows what was typed into an editor and never saved, since the run may have gone past the point where that editor opens.
 * @param {{run: Run}} props
 */
export function UnsavedEdits({ run }) {
  const names = Object.values(EDITORS).map((title) => dialogDraft(run.run, title));
  /** @type {string[]} */
  const texts = names.flatMap((name) => Object.entries(JSON.parse(useDraft(name, "{}")[0])))
    .filter(([field, text]) => /^(plan|verify \d+)$/.test(field) && text).map(([, text]) => text);
  const discard = () => {
    names.forEach(forgetDraft);
    refresh();
  };
  return texts.length > 0 && card("Your edit was not saved", h("button.small", { type: "button", onclick: discard }, "Forget the edit"),
    h("details.padded.unsaved", {}, h("summary", {}, "The run does not use what you typed. Show it."),
      texts.map((text) => h("div.command", {}, h("pre", {}, text)))));
}
