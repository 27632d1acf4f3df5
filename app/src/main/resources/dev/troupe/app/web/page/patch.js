// One file's patch, with who changed the file and what the review found in it.

import { focusAfterDraw, h } from "./dom.js";
import { fileName, number } from "./format.js";
import { markedLine } from "./line-marks.js";
import { offsetOf, pageLink, pager } from "./parts.js";
import { changed, toRun } from "./place.js";
import { reworkButtons } from "./rework.js";

const LINES_A_PAGE = 1000;
const FILE_KINDS = new Map([["100644", "file"], ["100755", "executable file"], ["120000", "symbolic link"], ["160000", "submodule"]]);

/**
 * @typedef {object} PatchLine
 * @property {"meta" | "same" | "added" | "deleted"} kind
 * @property {string} text without its sign and its line end
 * @property {number} [old] its number before the change
 * @property {number} [now] its number after the change
 * @property {boolean} [crlf]
 * @property {boolean} [unended] whether it is the file's last line and has no line end
 * @property {PatchLine} [partner] the line that it replaces, or that replaces it
 */

/** Moves the focus to the patch once it is drawn, which also scrolls to it. */
export const focusPatch = () => focusAfterDraw("#patch-title");

/** @param {string} label that of the link to follow */
export function stepFile(label) {
  const link = document.querySelector(`.file a[href][aria-label="${label}"]`);
  if (!(link instanceof HTMLElement)) return;
  link.click();
  focusPatch();
}

/**
 * @param {Place} place
 * @param {string} path
 */
export const toFile = (place, path) => changed(place, { view: null, path, offset: null, line: null, at: null });

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {FilePatch} file
 * @param {boolean | null} onBranch
 */
export function patchCard(place, run, file, onBranch) {
  const lines = parse(file.patch, file.cut);
  const { agent, task = agent, by, undone, at } = place.params;
  const findings = onBranch ? (run.review?.findings ?? []).filter((found) => found.path === file.path) : [];
  // A finding's line is a line of the branch's tip, and only the patch of the whole run ends there.
  const placed = task || by ? [] : findings;
  const target = lines.findIndex((line) => line.now === Number(at));
  const offset = place.params.line || target < 0 ? offsetOf(place, "line") : target - (target % LINES_A_PAGE);
  const shown = lines.slice(offset, offset + LINES_A_PAGE);
  const inline = placed.filter((found) => shown.some((line) => line.now === found.line));
  const ends = new Set(lines.filter((line) => line.crlf !== undefined && !line.unended).map((line) => line.crlf));
  return h("section.card.file", {},
    h("header", {},
      h("h2", { id: "patch-title", tabindex: -1 },
        h("span.mono", {}, fileName(file.from === null ? file.path : `${file.from} → ${file.path}`))),
      h("div.aside", {},
        onBranch === false && h("span.badge", { "data-status": "limit" }, "not on the branch"),
        h("b.change", { "data-change": "added" }, `+${number(file.added)}`),
        h("b.change", { "data-change": "deleted" }, `−${number(file.deleted)}`),
        file.cut && h("span.badge", { "data-status": "limit" }, "cut"),
        h("nav.buttons.steps", { "aria-label": "Other files" },
          pageLink("Previous file", "Previous file", file.previous !== null && toFile(place, file.previous)),
          pageLink("Next file", "Next file", file.next !== null && toFile(place, file.next)),
          h("button.small", { type: "button", onclick: () => focusAfterDraw(".files [aria-current]", ".files a") }, "To the list")))),
    authors(run, file, onBranch === true),
    findings.filter((found) => !inline.includes(found)).map((found) => finding(found, false)),
    h("div.patch", { key: file.path },
      ends.size === 1 && ends.has(true) && h("div.meta", {}, "These lines end in CRLF"),
      shown.map((line) => [
        row(line, ends.size > 1),
        inline.filter((found) => found.line === line.now).map((found) => finding(found, found.line === Number(at))),
      ])),
    h("div", { onclick: focusPatch },
      pager({ ...place, params: { ...place.params, at: "", line: String(offset) } }, "line", LINES_A_PAGE, lines.length)),
    file.cut && h("p.cut", {}, "The patch is cut here, and the counts above are for all of it. ",
      onBranch !== null && !undone && ["To read the rest: ", h("code", {}, `troupe diff ${run.run}${task ? ` --task ${task}` : ""}`)]));
}

/**
 * @param {Overview} run
 * @param {ChangedFile} file
 * @param {boolean} landed
 */
function authors(run, file, landed) {
  const more = file.author_count - file.authors.length;
  return h("ul.authors", { "aria-label": "Changed by" },
    file.authors.map(({ task, by }) => h("li", { key: `${task} ${by}` },
      task === null ? "Changed by a commit that no task made" : [
        h("span", {}, "Changed by ", h("a.mono", { href: toRun(run.run, "changes", { task, path: file.path }) }, task),
          by && (by === "model" ? ", written by a model" : ", with a command")),
        h("a", { href: toRun(run.run, "agents", { agent: task }), "aria-label": `Transcript of ${task}` }, "Transcript"),
        landed && h("span.buttons", {}, reworkButtons(run, task)),
      ])),
    more > 0 && h("li", {}, `and ${number(more)} more`));
}

/**
 * @param {Finding} found
 * @param {boolean} target
 */
function finding(found, target) {
  const label = found.line === null ? "Review: " : `Review, line ${found.line}: `;
  return h("p.finding", { "data-target": target }, h("b", {}, label), found.text);
}

/**
 * @param {PatchLine} line
 * @param {boolean} mixedEnds whether some lines end in CRLF and others in LF
 */
function row(line, mixedEnds) {
  if (line.kind === "meta") return h("div.meta", {}, line.text);
  const same = line.kind === "same";
  const endDiffers = line.partner !== undefined && line.partner.crlf !== line.crlf;
  const end = line.unended ? "no newline at the end" : mixedEnds && line.crlf ? "CRLF" : endDiffers && "LF";
  return h(`div.${line.kind}`, { "data-old": line.old, "data-now": line.now },
    same ? " " : line.kind === "added" ? "+" : "-",
    same ? line.text : markedLine(line.text, line.partner?.text),
    end && h("small.ending", {}, end));
}

/**
 * @param {string} patch
 * @param {boolean} cut
 * @returns {PatchLine[]}
 */
function parse(patch, cut) {
  /** @type {PatchLine[]} */
  const lines = [];
  let [old, now, inHunk] = [0, 0, false];
  for (const raw of patch.replace(/\n$/, "").split("\n")) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(raw);
    if (hunk) [old, now, inHunk] = [Number(hunk[1]), Number(hunk[2]), true];
    else if (raw.startsWith("diff ")) inHunk = false;
    const crlf = raw.endsWith("\r");
    const text = raw.slice(1, crlf ? -1 : undefined);
    if (hunk || !inHunk) {
      const said = hunk ? raw : header(raw);
      if (said) lines.push({ kind: "meta", text: said });
    } else if (raw.startsWith("\\")) Object.assign(lines.at(-1) ?? {}, { unended: true });
    else if (raw.startsWith("+")) lines.push({ kind: "added", now: now++, text, crlf });
    else if (raw.startsWith("-")) lines.push({ kind: "deleted", old: old++, text, crlf });
    else lines.push({ kind: "same", old: old++, now: now++, text, crlf });
  }
  // The end of the line at which a patch is cut is not known.
  if (cut && !patch.endsWith("\n")) Object.assign(lines.at(-1) ?? {}, { crlf: undefined });
  pair(lines);
  return lines;
}

/**
 * Puts a line of git's header into words, or returns "" if the card's heading says it already.
 * @param {string} line
 */
function header(line) {
  const [, what, mode = ""] = /^(old mode|new mode|new file mode|deleted file mode|index \S+) (\d{6})$/.exec(line) ?? [];
  const kind = FILE_KINDS.get(mode) ?? "file";
  if (what === "old mode") return `Mode before: ${mode} (${kind})`;
  if (what === "new mode") return `Mode after: ${mode} (${kind})`;
  if (what === "new file mode") return `New ${kind}`;
  if (what === "deleted file mode") return `Deleted ${kind}`;
  if (what && !mode.startsWith("100")) return `Changed ${kind}`;
  if (line.startsWith("Binary files ")) return "The content is binary, and is not shown";
  if (line.startsWith("similarity index ")) return line.endsWith(" 100%") ? "Renamed, with the same content" : "Renamed and edited";
  return "";
}

/**
 * Where some lines give way to as many others, each is the partner of the one in its place.
 * @param {PatchLine[]} lines
 */
function pair(lines) {
  for (let start = 0, end = 0; start < lines.length; start = Math.max(end, start + 1)) {
    let middle = start;
    while (lines[middle]?.kind === "deleted") middle++;
    for (end = middle; lines[end]?.kind === "added";) end++;
    if (middle - start !== end - middle) continue;
    lines.slice(start, middle).forEach((before, index) => {
      const after = lines[middle + index];
      if (after) [before.partner, after.partner] = [after, before];
    });
  }
}
