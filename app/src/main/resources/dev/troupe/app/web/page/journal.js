// The journal, newest first, filtered and searched.

import { get } from "./api.js";
import { h } from "./dom.js";
import { openedEvent } from "./event.js";
import { clock, number } from "./format.js";
import { agentLink, badge, choiceField, empty, filters, pageLink, searchField, table } from "./parts.js";
import { changed, reloads } from "./place.js";

const EVENTS_A_PAGE = 100;

/** The last page that was loaded. Opening or closing an event reuses it, because a search can take seconds. */
let last = { list: "", opened: /** @type {string | undefined} */ (undefined), lines: /** @type {Lines} */ ({ events: [], before: null }) };

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {() => boolean} current false once the person has gone elsewhere
 */
export async function journalView(place, run, current) {
  const list = `${changed(place, { event: null })} ${reloads}`;
  const reused = Boolean(place.params.search) && last.list === list && last.opened !== place.params.event;
  const [lines, opened] = await Promise.all([reused ? last.lines : load(place, run, current), openedEvent(place, run)]);
  if (current()) last = { list, opened: place.params.event, lines };
  const { events, before } = lines;
  /** @type {[string, string][]} */
  const kinds = Object.entries(run.kinds).map(([kind, tally]) => [kind, `${kind} (${number(tally)})`]);
  const rows = events.map((event) => [
    h("a", { href: changed(place, { event: event.seq }), "aria-label": `Event ${event.seq} in full` }, event.seq),
    clock(event.time),
    event.agent === null ? "–" : agentLink(run, event.agent),
    h("span.kind", { "data-group": event.kind.split(".")[0] }, event.kind),
    [event.failed && badge("failed"), event.text],
  ]);
  const pages = () => h("nav.pager", { "aria-label": "Pages" },
    pageLink("Newest events", "Newest", place.params.before !== undefined && changed(place, { before: null })),
    pageLink("Older events", "Older ›", before !== null && changed(place, { before })));
  return h("section.card", {},
    filters(place, ["before"],
      searchField(place, "search", "Search all text"),
      searchField(place, "agent", "Agent or task"),
      choiceField(place, "kind", "Every kind", kinds),
      choiceField(place, "failed", "All events", [["true", "Failures"]]),
      pages()),
    rows.length
      ? table("journal", ["#Seq", "Time", "Agent", "Kind", "Event"], rows, events.map((event) => event.seq))
      : empty("No event matches."),
    rows.length > EVENTS_A_PAGE / 4 && pages(),
    opened);
}

/**
 * One request searches only so far, so a page may take several.
 * @param {Place} place
 * @param {Overview} run
 * @param {() => boolean} current
 * @returns {Promise<Lines>}
 */
async function load(place, run, current) {
  const { search, kind, failed } = place.params;
  const under = place.params.agent?.trim().toLowerCase();
  /** @type {Line[]} */
  const events = [];
  /** @type {Lines} */
  let page = { events, before: Number(place.params.before) || null };
  do {
    page = await get(`runs/${run.run}/journal`, { search, under, kind, failed, before: page.before, limit: EVENTS_A_PAGE - events.length });
    events.push(...page.events);
  } while (page.before !== null && events.length < EVENTS_A_PAGE && current());
  return { events, before: page.before };
}
