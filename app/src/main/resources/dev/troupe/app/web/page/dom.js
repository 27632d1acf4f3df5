// Builds and updates the document with Preact. Strings only ever become text nodes, never markup.
//
// Elements. h("p.muted", attributes, ...children) describes an element, and update(parent, children) draws it. Attributes have
//   their HTML names, such as onclick and tabindex, and one that is false or null is left out. Give the items of a list a `key`,
//   so that focus and state follow an item when it moves. A `data-key` is a key that a selector can find too.
// Components. h(Editor, { run }) draws the function Editor({ run }), which may call useState, useRef, useEffect and
//   useLayoutEffect. Define it at the top of a module. The page is drawn again each second, and each drawing resets a field to its
//   `value` or `checked`, so keep those in state, or give `defaultValue` or `defaultChecked`.
// Drafts. const [text, setText] = useDraft("plan") is state that outlasts a reload and a closed dialog, in this browser tab.
//   Call forgetDraft("plan") once the text is sent.
// Focus. focusAfterDraw(".approval", "#main") draws the page afresh, then focuses the match of the first selector that has one.
//   Without it, focus that was on an element which a drawing removes goes to the nearest ancestor that is left.

export const { useEffect, useLayoutEffect, useRef, useState } = preactHooks;

/** These are shown rather than dropped, because a person who approves a command must see all of it, in its true order. */
const INVISIBLE = /[\x00-\x08\x0B-\x1F\x7F-\x9F\u202A-\u202E\u2066-\u2069]/g;

/** For these attributes, false means something other than leaving them out. */
const SWITCHES = ["checked", "spellcheck"];

const DRAFT = "troupe-draft ";

/** @param {string} text */
export function visible(text) {
  return text
    .replaceAll("\r\n", "\n")
    .replace(INVISIBLE, (found) => `<U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);
}

// Every text passes through here, whether it is an element's child or what a component returns.
preact.options.vnode = (/** @type {VNode} */ node) => {
  if (typeof node.props === "string") node.props = visible(node.props);
};

/**
 * @template {object} [P=Attributes]
 * @param {string | ((props: P) => Child)} name a tag and its classes, as in "p.muted", or a component
 * @param {NoInfer<P> & {key?: string | number}} [attributes]
 * @param {...Child} children
 * @returns {VNode}
 */
export function h(name, attributes, ...children) {
  if (typeof name !== "string") return preact.h(name, attributes ?? null, ...children);
  const [tag = "div", ...classes] = name.split(".");
  const given = Object.entries(/** @type {Attributes} */ (attributes ?? {})).filter(([key, value]) => value !== false || SWITCHES.includes(key));
  const props = Object.fromEntries(given);
  return preact.h(tag, { key: props["data-key"], class: classes.join(" ") || undefined, ...props }, children);
}

/** Preact gives an svg element and all within it their namespace. */
export const svg = h;

/**
 * Makes an element's children equal to these by changing only what differs.
 * @param {Element} parent
 * @param {Child} children
 */
export function update(parent, children) {
  const focused = [];
  for (let each = document.activeElement; each && parent.contains(each); each = each.parentElement) focused.push(each);
  preact.render(children, parent);
  if (document.activeElement === document.body) focus(focused.find((each) => each.isConnected), { preventScroll: true });
}

/**
 * @param {string} name unique in the page, so it includes the run or the agent that the text is for
 * @param {string} [initial]
 * @returns {[string, (text: string) => void]}
 */
export function useDraft(name, initial = "") {
  const [typed, setTyped] = useState(/** @type {{name: string, text: string} | null} */ (null));
  /** @param {string} text */
  const setText = (text) => {
    setTyped({ name, text });
    sessionStorage.setItem(DRAFT + name, text);
  };
  return [typed?.name === name ? typed.text : sessionStorage.getItem(DRAFT + name) ?? initial, setText];
}

/** @param {string} name */
export function forgetDraft(name) {
  sessionStorage.removeItem(DRAFT + name);
}

/** @type {string[]} */
let wanted = [];

/** @param {...string} selectors */
export function focusAfterDraw(...selectors) {
  wanted = selectors;
  dispatchEvent(new Event("refresh"));
}

/** Called when the whole page has been drawn. */
export function placeFocus() {
  focus(wanted.map((selector) => document.querySelector(selector)).find(Boolean));
  wanted = [];
}

/**
 * @param {Element | null | undefined} element
 * @param {FocusOptions} [options]
 */
function focus(element, options) {
  if (!(element instanceof HTMLElement)) return;
  if (!element.matches("a[href], button, input, select, textarea, summary, [tabindex]")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus(options);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
