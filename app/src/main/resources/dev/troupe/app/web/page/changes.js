// The changed files, beside the patch of the one that is chosen.

import { get } from "./api.js";
import { h } from "./dom.js";
import { card, empty, filters, offsetOf, pager, searchField } from "./parts.js";
import { changed, toRun } from "./place.js";

const FILES_A_PAGE = 100;
const LINES_A_PAGE = 1000;

/** @typedef {{kind: string, old: number | "", now: number | "", text: string}} PatchLine */

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function changesView(place, run) {
  const { agent, search } = place.params;
  /** @type {{total: number, files: Change[]}} */
  const page = await get(`runs/${run.run}/changes`, { agent, search, offset: offsetOf(place, "offset"), limit: FILES_A_PAGE });
  if (page.total === 0 && !search) return empty(agent ? `${agent} has changed nothing.` : "Nothing has landed on the branch.");
  const path = place.params.path ?? page.files[0]?.path;
  return h("div.split.wide", {},
    h("section.card.picker", {},
      filters(place, ["offset", "path", "line"], searchField(place, "search", "Find a file")),
      agent !== undefined && h("a.back", { href: toRun(run.run, "changes") }, `‹ All changes, not only those of ${agent}`),
      h("nav.list", { "aria-label": "Files" },
        page.files.map((file) =>
          h("a", { href: changed(place, { path: file.path, line: null }), title: file.path, "aria-current": file.path === path && "true" },
            h("b.change", { "data-change": file.change, title: file.change }, file.change.charAt(0).toUpperCase()),
            h("span.mono.path", {}, h("bdi", {}, file.path))))),
      page.total === 0 && empty("No file matches."),
      pager(place, "offset", FILES_A_PAGE, page.total)),
    path !== undefined && patch(place, await get(`runs/${run.run}/diff`, { agent, path })));
}

/**
 * @param {Place} place
 * @param {Change & {patch: string, cut: boolean}} file
 */
function patch(place, file) {
  const lines = parse(file.patch);
  const offset = offsetOf(place, "line");
  /** @param {string} kind */
  const tally = (kind) => lines.filter((line) => line.kind === kind).length;
  return card(h("span.mono", {}, file.from === null ? file.path : `${file.from} → ${file.path}`),
    [h("b.change", { "data-change": "added" }, `+${tally("added")}`), h("b.change", { "data-change": "deleted" }, `−${tally("deleted")}`)],
    h("div.scroll", { tabindex: 0, "data-key": file.path },
      h("div.patch", {},
        lines.slice(offset, offset + LINES_A_PAGE).map((line) =>
          h(`div.${line.kind}`, { "data-old": line.old, "data-now": line.now }, line.text)))),
    pager(place, "line", LINES_A_PAGE, lines.length),
    file.cut && empty("The patch is cut here. All of it: troupe diff"));
}

/**
 * @param {string} patch
 * @returns {PatchLine[]}
 */
function parse(patch) {
  let [old, now, inHunk] = [0, 0, false];
  return patch.replace(/\r?\n$/, "").split(/\r?\n/).flatMap(/** @returns {PatchLine | []} */ (text) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (hunk) [old, now, inHunk] = [Number(hunk[1]), Number(hunk[2]), true];
    else if (text.startsWith("diff ")) inHunk = false;
    if (!inHunk && /^(diff|index|---|\+\+\+) /.test(text)) return [];
    if (hunk || !inHunk || text.startsWith("\\")) return { kind: "meta", old: "", now: "", text };
    if (text.startsWith("+")) return { kind: "added", old: "", now: now++, text };
    if (text.startsWith("-")) return { kind: "deleted", old: old++, now: "", text };
    return { kind: "same", old: old++, now: now++, text };
  });
}
