// Dialogs and passing messages.

import { messageOf } from "./api.js";
import { byId, h, update, useState } from "./dom.js";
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
 * Shows something until it is closed. The focus then returns to where it was.
 * @param {string} title
 * @param {...Child} content
 */
export function show(title, ...content) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = title;
  dialog.addEventListener("close", () => {
    update(dialog, null);
    dialog.remove();
  });
  const close = h("button.small", { type: "button", "aria-label": "Close", onclick: () => dialog.close() }, "✕");
  update(dialog, [h("header", {}, h("h2", {}, title), close), content]);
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
  const dialog = show(title, h(Form, {}));

  function Form() {
    const [problem, setProblem] = useState("");
    const [busy, setBusy] = useState(false);
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (busy) return;
      setBusy(true);
      const values = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
      try {
        await act((name) => String(values.get(name) ?? ""));
        dialog.close();
        refresh();
      } catch (error) {
        setProblem(messageOf(error));
        setBusy(false);
      }
    };
    return h("form", { onsubmit, onkeydown: submitOnControlEnter },
      fields,
      h("p.problem", { role: "alert" }, problem || null),
      h("footer", {}, h("button.primary", { "aria-busy": busy && "true" }, verb)));
  }
}

/** @param {KeyboardEvent} event on a form */
export function submitOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    /** @type {HTMLFormElement} */ (event.currentTarget).requestSubmit();
  }
}
