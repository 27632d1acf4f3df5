// Dialogs and passing messages.

import { messageOf } from "./api.js";
import { byId, h, update } from "./dom.js";
import { refresh } from "./place.js";

const TOAST_MILLIS = 7000;
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  update(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => update(byId("toast"), []), TOAST_MILLIS + 30 * text.length);
}

/**
 * Shows something until it is closed.
 * @param {string} title
 * @param {...Child} content
 */
export function show(title, ...content) {
  const close = h("button.small", { type: "button", "aria-label": "Close", onclick: () => dialog.close() }, "✕");
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("header", {}, h("h2", {}, title), close), content)
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks, then acts. A refusal is shown in the dialog, which keeps what was typed.
 * @param {string} title
 * @param {string} verb the label of the button
 * @param {Child} fields
 * @param {(value: (name: string) => string) => Promise<unknown>} act
 */
export function ask(title, verb, fields, act) {
  const problem = h("p.problem", { role: "alert" });
  const button = h("button.primary", {}, verb);
  const form = /** @type {HTMLFormElement} */ (
    h("form", { onsubmit: submit, onkeydown: submitOnControlEnter }, fields, problem, h("footer", {}, button))
  );
  const dialog = show(title, form);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    const values = new FormData(form);
    try {
      await act((name) => String(values.get(name) ?? ""));
      dialog.close();
      refresh();
    } catch (error) {
      update(problem, messageOf(error));
    } finally {
      button.ariaBusy = null;
    }
  }
}

/** @param {KeyboardEvent} event on a form */
export function submitOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    /** @type {HTMLFormElement} */ (event.currentTarget).requestSubmit();
  }
}
