// The change by pattern: one example for all the lines that changed alike.

import { get } from "./api.js";
import { focusAfterDraw, h } from "./dom.js";
import { count, fileName, number } from "./format.js";
import { markedLine } from "./line-marks.js";
import { card, offsetOf, pager } from "./parts.js";
import { focusPatch } from "./patch.js";
import { changed } from "./place.js";

const PATTERNS_A_PAGE = 50;

/** The kinds of change that are about whole files. The others are about lines. */
const FILE_CHANGES = new Map([
  ["deleted", "deleted"], ["renamed", "renamed"], ["binary", "with binary content"],
  ["mode", "with a new mode"], ["empty", "new and empty"],
]);

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Params} filter
 */
export async function patternsCard(place, run, filter) {
  const order = place.params.order === "rarest" ? "rarest" : null;
  /** @type {{total: number, patterns: ChangePattern[]}} */
  const page = await get(`runs/${run.run}/patterns`, { ...filter, order, offset: offsetOf(place, "offset"), limit: PATTERNS_A_PAGE });
  /** @type {(label: string, to: string | null) => Child} */
  const orderLink = (label, to) =>
    h("a", { href: changed(place, { order: to, offset: null }), "aria-current": to === order && "true" }, label);
  return card(count(page.total, "pattern"),
    page.total > 1 && h("nav.switch.orders", { "aria-label": "Order" },
      orderLink("Commonest first", null), orderLink("Rarest first", "rarest")),
    page.patterns.map((pattern) => example(place, pattern)),
    h("div", { onclick: () => focusAfterDraw(".orders [aria-current]") }, pager(place, "offset", PATTERNS_A_PAGE, page.total)));
}

/**
 * @param {Place} place
 * @param {ChangePattern} pattern
 */
function example(place, pattern) {
  const { kind, before, after } = pattern;
  const files = count(pattern.file_count, "file");
  const whole = FILE_CHANGES.get(kind);
  const more = pattern.file_count - pattern.files.length;
  const paired = ["changed", "renamed", "mode"].includes(kind);
  /** @param {string | null} path */
  const open = (path) => ({ href: changed(place, { view: null, pattern: pattern.id, path, offset: null }), onclick: focusPatch });
  return h("article.pattern", { key: pattern.id },
    h("p.facts", {},
      h("b", {}, whole ? `${files} ${whole}` : `${count(pattern.count, "line")} ${kind} in ${files}`),
      pattern.files.map((path) => h("a.mono", open(path), fileName(path))),
      more > 0 && h("a", open(null), `and ${number(more)} more`)),
    h("div.patch", {},
      (paired || kind === "removed") && h("div.deleted", {}, "-", markedLine(before, paired ? after : undefined)),
      (paired || kind === "added") && h("div.added", {}, "+", markedLine(after, paired ? before : undefined)),
      paired && before === after && h("div.meta", {}, "The difference does not show in this example. The file's patch has it.")),
    (pattern.unusual ?? []).flatMap((line) => [
      h("p.facts.unusual", {}, h("span", {}, "Unusual among them"), h("a.mono", open(line.path), fileName(line.path))),
      h("div.patch", {},
        h("div.deleted", {}, "-", markedLine(line.before, line.after)),
        h("div.added", {}, "+", markedLine(line.after, line.before)))]),
    pattern.more_unusual ? h("p.facts", {}, `This leaves out at least ${count(pattern.more_unusual, "more unusual line")}.`) : null);
}
