// Builds and updates the document. Strings only ever become text nodes, never markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

const HANDLERS = /** @type {const} */ (["onclick", "onsubmit", "onchange", "onkeydown"]);

/** Shown, not dropped: a person who approves a command must see all of it, in its true order. */
const INVISIBLE = /[\x00-\x08\x0B-\x1F\x7F-\x9F\u202A-\u202E\u2066-\u2069]/g;

/** @param {string} text */
export function visible(text) {
  return text
    .replaceAll("\r\n", "\n")
    .replace(INVISIBLE, (found) => `<U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);
}

/**
 * @param {string} name a tag and its classes, as in "p.muted"
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(name, attributes = {}, ...children) {
  const [tag = "div", ...classes] = name.split(".");
  return fill(document.createElement(tag), classes, attributes, children);
}

/**
 * @param {string} name
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(name, attributes = {}, ...children) {
  const [tag = "g", ...classes] = name.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes, children);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    // The page's policy allows styles through the object model alone.
    else if (name === "style") element.style.cssText = String(value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * A child that is absent leaves an empty node, so that its siblings keep their places when it appears.
 * @param {Child} child
 * @returns {Node[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return [document.createTextNode(child === false || child == null ? "" : visible(String(child)))];
}

/**
 * Makes an element's children equal to these by changing only what differs. A live update thus keeps focus,
 * selection, scrolling, typed text and opened details. An element with another `data-key` is replaced whole.
 * @param {Node} parent
 * @param {Child} children
 */
export function update(parent, children) {
  const wanted = nodes(children);
  const present = [...parent.childNodes];
  wanted.forEach((next, index) => {
    const old = present[index];
    if (!old) parent.appendChild(next);
    else if (old.nodeName !== next.nodeName || keyOf(old) !== keyOf(next)) old.replaceWith(next);
    else if (isElement(old) && isElement(next)) align(old, next);
    else if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
  });
  present.slice(wanted.length).forEach((old) => old.remove());
}

/**
 * @param {HTMLElement | SVGElement} old
 * @param {HTMLElement | SVGElement} next
 */
function align(old, next) {
  const before = old.getAttribute("data-value");
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = next.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) Object.assign(old, { [handler]: next[handler] });
  update(old, [...next.childNodes]);
  // A field follows the address when that changes, and the person's typing otherwise.
  const value = next.getAttribute("data-value");
  if (value !== before) Object.assign(old, { value });
}

/** @param {Node} node */
function isElement(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/** @param {Node} node */
function keyOf(node) {
  return isElement(node) ? node.dataset.key : undefined;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
