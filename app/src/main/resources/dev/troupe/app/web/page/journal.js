// The journal, newest first, filtered and searched.

import { get, messageOf } from "./api.js";
import { show, toast } from "./dialog.js";
import { h } from "./dom.js";
import { fieldValue } from "./fields.js";
import { clock, number } from "./format.js";
import { agentLink, choiceField, empty, filters, pageLink, searchField, table } from "./parts.js";
import { changed } from "./place.js";

const EVENTS_A_PAGE = 100;

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {() => boolean} current false once the person has gone elsewhere
 */
export async function journalView(place, run, current) {
  const { events, before } = await load(place, run, current);
  /** @type {[string, string][]} */
  const kinds = Object.entries(run.kinds).map(([kind, tally]) => [kind, `${kind} (${number(tally)})`]);
  const rows = events.map((event) => [
    h("button.link", { type: "button", "aria-label": `Event ${event.seq} in full`, onclick: () => showEvent(run, event.seq) }, event.seq),
    clock(event.time),
    event.agent === null ? "–" : agentLink(run, event.agent),
    h("span.kind", { "data-family": event.kind.split(".")[0] }, event.kind),
    event.text,
  ]);
  const pages = () => h("nav.pager", { "aria-label": "Pages" },
    pageLink("Newest events", "Newest", place.params.before !== undefined && changed(place, { before: null })),
    pageLink("Older events", "Older ›", before !== null && changed(place, { before })));
  return h("section.card", {},
    filters(place, ["before"],
      searchField(place, "search", "Search all text"),
      searchField(place, "agent", "Agent"),
      choiceField(place, "kind", "Every kind", kinds),
      pages()),
    rows.length ? table("journal", ["#Seq", "Time", "Agent", "Kind", "Event"], rows) : empty("No event matches."),
    rows.length > EVENTS_A_PAGE / 4 && pages());
}

/**
 * One request searches only so far, so a page may take several.
 * @param {Place} place
 * @param {Overview} run
 * @param {() => boolean} current
 * @returns {Promise<Lines>}
 */
async function load(place, run, current) {
  const { search, agent, kind } = place.params;
  /** @type {Line[]} */
  const events = [];
  /** @type {Lines} */
  let page = { events, before: Number(place.params.before) || null };
  do {
    page = await get(`runs/${run.run}/journal`, { search, agent, kind, before: page.before, limit: EVENTS_A_PAGE - events.length });
    events.push(...page.events);
  } while (page.before !== null && events.length < EVENTS_A_PAGE && current());
  return { events, before: page.before };
}

/**
 * @param {Run} run
 * @param {number} seq
 */
async function showEvent(run, seq) {
  try {
    const event = await get(`runs/${run.run}/journal/${seq}`);
    const fields = Object.entries({ time: event.time, agent: event.agent ?? "–", ...event.data });
    show(`Event ${seq}: ${event.kind}`, h("dl.terms", { tabindex: 0 },
      fields.map(([name, value]) =>
        h("div", {}, h("dt", {}, name), h("dd", {}, fieldValue(run, event.agent, value))))));
  } catch (error) {
    toast(messageOf(error));
  }
}
