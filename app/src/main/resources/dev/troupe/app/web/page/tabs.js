// The tabs of a run, in their order. The keys 1 to 9 open them.

import { agentsView } from "./agents.js";
import { changesVersion, changesView } from "./changes.js";
import { costView } from "./cost.js";
import { h } from "./dom.js";
import { compact } from "./format.js";
import { journalView } from "./journal.js";
import { notesView, staleCheck } from "./notes.js";
import { outputView } from "./output.js";
import { overviewView } from "./overview.js";
import { toRun } from "./place.js";
import { pullRequestVersion, pullRequestView } from "./pull-request.js";
import { planVersion, planView } from "./plan.js";

/**
 * @typedef {object} Tab
 * @property {string} name what the address calls it
 * @property {string} label
 * @property {(place: Place, run: Overview, current: () => boolean) => Promise<Child>} view
 * @property {(place: Place, run: Overview) => string} version the view is loaded again when this changes
 * @property {(run: Overview) => number | undefined} [size] a count to show beside the label
 */

/** @type {Tab["version"]} */
const eachEvent = (_, run) => `${run.seq} ${run.status}`;

/**
 * While a run is live, its time passes and its commands print with no event.
 * @type {Tab["version"]}
 */
const eachPoll = (place, run) => `${eachEvent(place, run)} ${run.millis}`;

/**
 * A search can read the whole journal, so it is not repeated while the run grows.
 * @type {Tab["version"]}
 */
const unlessSearched = (place, run) => (place.params.search ? "" : eachEvent(place, run));

/** @type {[Tab, ...Tab[]]} */
export const TABS = [
  { name: "overview", label: "Overview", view: overviewView, version: eachPoll },
  { name: "plan", label: "Plan", view: planView, version: planVersion },
  { name: "changes", label: "Changes", view: changesView, version: changesVersion },
  { name: "pull-request", label: "Pull request", view: pullRequestView, version: pullRequestVersion },
  { name: "agents", label: "Agents", view: agentsView, version: eachEvent },
  { name: "output", label: "Output", view: outputView, version: eachPoll },
  { name: "journal", label: "Journal", view: journalView, version: unlessSearched, size: (run) => run.seq },
  { name: "notes", label: "Notes", view: notesView, version: staleCheck, size: (run) => run.kinds["note.added"] },
  { name: "cost", label: "Cost", view: costView, version: eachEvent },
];

/**
 * @param {Place} place
 * @param {Overview} run
 */
export function tabs(place, run) {
  return h("nav.tabs", { key: "tabs", "aria-label": "Views of this run" },
    TABS.map(({ name, label, size }) =>
      h("a", { key: name, href: toRun(run.run, name), "aria-current": name === place.tab && "page" },
        label, Boolean(size?.(run)) && h("small", {}, compact(size?.(run) ?? 0)))));
}
