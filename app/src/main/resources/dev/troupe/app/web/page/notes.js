// A run's notes, and the repository's memories.

import { get } from "./api.js";
import { h } from "./dom.js";
import { day } from "./format.js";
import { agentLink, badge, card, empty, offsetOf, pager } from "./parts.js";
import { toRun } from "./place.js";

const NOTES_A_PAGE = 50;
const MAX_FILES = 20;
const RECHECK_MILLIS = 3000;
const STALE = "Stale: one of its files is different in your checkout.";

/** An edit of the checkout makes a note stale with no event, so these views are loaded again whenever this value changes. */
export const staleCheck = () => String(Math.floor(Date.now() / RECHECK_MILLIS));

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function notesView(place, run) {
  /** @type {{total: number, notes: (Note & {agent: string, remember: boolean})[]}} */
  const page = await get(`runs/${run.run}/notes`, { offset: offsetOf(place, "offset"), limit: NOTES_A_PAGE });
  if (page.total === 0) return empty("No agent has left a note for the others.");
  return card("Notes", page.notes.some((each) => each.stale) && STALE,
    page.notes.map((each) => note(each, agentLink(run, each.agent), each.remember && badge("remembered"))),
    pager(place, "offset", NOTES_A_PAGE, page.total));
}

/** @param {Place} place */
export async function memoriesView(place) {
  /** @type {{total: number, memories: (Note & {id: number, role: string | null, run: string | null})[]}} */
  const page = await get("memories", { offset: offsetOf(place, "offset"), limit: NOTES_A_PAGE });
  return [
    h("h1", {}, "Memories"),
    page.total === 0
      ? empty("Nothing is remembered yet. Add something with ", h("code", {}, 'troupe memory add "TEXT"'))
      : card("Kept for later runs", page.memories.some((each) => each.stale) && STALE,
        page.memories.map((each) =>
          note(each, h("b.mono", {}, `#${each.id}`),
            h("span", {}, each.role === null ? "for all" : `for the role ${each.role}`),
            each.run !== null && h("a", { href: toRun(each.run, "notes") }, `from the run ${each.run}`))),
        pager(place, "offset", NOTES_A_PAGE, page.total)),
  ];
}

/**
 * @param {Note} said
 * @param {...Child} facts
 */
function note(said, ...facts) {
  return h("article.note", { key: `${said.time} ${said.text}` },
    h("p.facts", {}, facts, h("span", {}, day(said.time)), said.stale && badge("stale")),
    h("p.prose", {}, said.text),
    said.files.length > 0 && h("p.chips", {},
      said.files.slice(0, MAX_FILES).map((path) => h("code", {}, path)),
      said.files.length > MAX_FILES && `and ${said.files.length - MAX_FILES} more`));
}
