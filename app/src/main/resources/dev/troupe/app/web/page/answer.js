// A run's summary, which for an investigation is its answer, and the lines that it cites.

import { get, messageOf } from "./api.js";
import { focusAfterDraw, h, useEffect, useState } from "./dom.js";
import { count, number } from "./format.js";
import { markdown } from "./markdown.js";
import { offsetOf, pageLink, pager } from "./parts.js";
import { changed } from "./place.js";

const CITATIONS_A_PAGE = 50;
const LINES_A_PAGE = 25;
const MENTION = /(?<![\p{L}\p{M}\p{N}_./@+$#~-])([\p{L}\p{M}\p{N}_./@+$#~-]+:\d+(?:[-–]\d+)?)/u;

/** @typedef {Run["citations"][number]} Citation */

/**
 * The address holds `cite`, the number of the citation that is open, and `from`, how many lines of its file are skipped.
 * @param {Place} place
 * @param {Run} run
 * @returns {Child}
 */
export function answer(place, run) {
  const open = offsetOf(place, "cite") - 1;
  const offset = open < 0 ? offsetOf(place, "citations") : open - (open % CITATIONS_A_PAGE);
  const closed = { ...place, params: { ...place.params, cite: "", from: "", citations: String(offset || "") } };
  /** @param {number} index */
  const opening = (index) => ({
    href: changed(place, { cite: index + 1, from: null }),
    onclick: () => focusAfterDraw(`#citation-${index + 1}`),
  });
  /** @param {string} mention */
  const linked = (mention) => {
    const index = indexOf(mention, run.citations);
    const cited = run.citations[index];
    if (!cited) return mention;
    return cited.valid ? h("a", { ...opening(index), title: cited.text }, mention) : h("span.uncited", { title: "Not found" }, mention);
  };
  return [
    markdown(run.summary, (text) => text.split(MENTION).map((part, index) => (index % 2 ? linked(part) : part))),
    run.citations.length > 0 && h("section.citations", {},
      h("h3", {}, count(run.citations.length, "citation")),
      run.citations.slice(offset, offset + CITATIONS_A_PAGE).map((cited, within) => {
        const index = offset + within;
        const name = `${cited.path}:${cited.line}`;
        if (!cited.valid) return h("div.citation", { key: index }, h("span.mono.uncited", {}, name), h("span.muted", {}, "not found"));
        const link = index === open ? { href: changed(closed, {}) } : opening(index);
        return h("div.citation", { key: index },
          h("a.mono", { ...link, id: `citation-${index + 1}`, "aria-expanded": String(index === open) }, name),
          h("span.mono", {}, cited.text),
          index === open && h(CitedFile, { place, run: run.run, cited }));
      }),
      pager(closed, "citations", CITATIONS_A_PAGE, run.citations.length)),
  ];
}

/**
 * An answer may name a file by the end of its path, or by its path in the checkout.
 * @param {string} mention
 * @param {Citation[]} citations
 */
function indexOf(mention, citations) {
  const [path = "", lines = ""] = mention.replace(/^\.\//, "").split(":");
  const line = Number.parseInt(lines, 10);
  const exact = citations.findIndex((cited) => cited.line === line && cited.path === path);
  return exact >= 0 ? exact : citations.findIndex((cited) =>
    cited.line === line && (cited.path.endsWith(`/${path}`) || (path.startsWith("/") && path.endsWith(`/${cited.path}`))));
}

/** @param {{place: Place, run: string, cited: Citation}} props */
function CitedFile({ place, run, cited }) {
  const wanted = place.params.from ? offsetOf(place, "from") : Math.max(0, cited.line - Math.ceil(LINES_A_PAGE / 3));
  const [file, setFile] = useState(/** @type {SourceLines & {offset: number} | string} */ ("Loading…"));
  useEffect(() => {
    let current = true;
    get(`runs/${run}/source`, { path: cited.path, offset: wanted, limit: LINES_A_PAGE })
      .then((lines) => ({ ...lines, offset: wanted }), messageOf)
      .then((loaded) => current && setFile(loaded));
    return () => void (current = false);
  }, [run, cited.path, wanted]);
  if (typeof file === "string") return h("p.source.muted", {}, file);
  const { offset, lines, total } = file;
  return h("div.source", {},
    h("div.facts", {},
      h("span", {}, `Lines ${number(offset + 1)}–${number(offset + lines.length)} of ${number(total)}`,
        `, at commit ${file.commit.slice(0, 10)}`),
      pageLink("Earlier lines", "Earlier", offset > 0 && changed(place, { from: Math.max(0, offset - LINES_A_PAGE) })),
      pageLink("Later lines", "Later", offset + lines.length < total && changed(place, { from: offset + LINES_A_PAGE }))),
    h("div.patch", {}, lines.map((text, index) =>
      h(offset + index + 1 === cited.line ? "div.cited" : "div", { "data-old": offset + index + 1 }, text))));
}
