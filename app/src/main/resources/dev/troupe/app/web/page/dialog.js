// Dialogs and passing messages.

import { byId, h, update, useLayoutEffect, useRef } from "./dom.js";

const TOAST_MILLIS = 7000;
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  update(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => update(byId("toast"), []), TOAST_MILLIS + 30 * text.length);
}

/**
 * Shows something until it is closed or the person goes elsewhere. The focus then returns to where it was.
 * @param {string} title
 * @param {...Child} content
 */
export function show(title, ...content) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = title;
  const openedAt = location.hash;
  const leave = () => location.hash !== openedAt && dialog.close();
  addEventListener("hashchange", leave);
  dialog.addEventListener("close", () => {
    removeEventListener("hashchange", leave);
    update(dialog, null);
    dialog.remove();
  });
  update(dialog, [header(title), content]);
  dialog.showModal();
  return dialog;
}

/**
 * A dialog that the address names, so that reload and Back work. A view draws it for as long as it is to be open.
 * @param {{title: string, closed: string, children?: Child}} props `closed` is the address without the dialog
 */
export function AddressedDialog({ title, closed, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  /** @param {Event} event */
  const onclose = (event) => {
    // A dialog that Back has removed closes too, and that must not change the address again.
    if (/** @type {Element} */ (event.target).isConnected) location.hash = closed;
  };
  return h("dialog", { ref, "aria-label": title, onclose }, header(title), children);
}

/** @param {string} title */
function header(title) {
  return h("header", {},
    h("h2", {}, title),
    h("button.small", { type: "button", "aria-label": "Close", onclick: (event) => event.target.closest("dialog").close() }, "✕"));
}

/** @param {KeyboardEvent} event on a form */
export function submitOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    /** @type {HTMLFormElement} */ (event.currentTarget).requestSubmit();
  }
}
