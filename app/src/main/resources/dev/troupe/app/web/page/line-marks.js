// Shows a changed line so that what changed in it can be seen, even if that is only blank space.

import { h } from "./dom.js";

const TOKEN = /[\p{L}\p{M}\p{N}_]+|\\x[0-9A-F]{2}|\s+|./gsu;
const BLANK_SIGNS = new Map([[" ", "·"], ["\t", "→"]]);

/** Characters that have no width, or that look like a space and are not one. */
const UNSEEN = /[\u00A0\u00AD\u2000-\u200F\u2028\u2029\u202F\u205F\u2060\u3000\uFEFF]/g;

/**
 * Marks the part of a line from its first to its last token that differs.
 * @param {string} line without its line end
 * @param {string} [other] the line that it replaces, or that replaces it
 * @returns {Child}
 */
export function markedLine(line, other) {
  const [own, others] = [line.match(TOKEN) ?? [], (other ?? line).match(TOKEN) ?? []];
  const shortest = Math.min(own.length, others.length);
  let [start, end] = [0, 0];
  while (start < shortest && own[start] === others[start]) start++;
  while (start + end < shortest && own.at(-1 - end) === others.at(-1 - end)) end++;
  const last = own.length - end;
  const trailing = own.at(-1)?.trim() === "" ? own.length - 1 : own.length;
  /** @type {(from: number, to: number, allBlanks?: boolean) => string} */
  const part = (from, to, allBlanks = false) =>
    own.slice(from, to).map((token, index) => (allBlanks || from + index === trailing ? withSigns(token) : token)).join("");
  const onlySpacing = line.replace(/\s/g, "") === other?.replace(/\s/g, "");
  return [part(0, start), start < last && h("mark", {}, spelledOut(part(start, last, onlySpacing))), part(last, own.length)];
}

/** @param {string} token */
function withSigns(token) {
  return token.replace(/[ \t]/g, (blank) => BLANK_SIGNS.get(blank) ?? blank);
}

/** @param {string} text */
function spelledOut(text) {
  return text.replace(UNSEEN, (found) => `<U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);
}
