// The list of runs, and the way to everything else.

import { queryOf } from "./api.js";
import { byId, h, useState } from "./dom.js";
import { day } from "./format.js";
import { showKeys } from "./keys.js";
import { startRun } from "./new-run.js";
import { dot } from "./parts.js";
import { refresh, toRun } from "./place.js";
import { switchTheme } from "./theme.js";

export const RUNS_A_PAGE = 50;
export const listing = { offset: 0 };

/**
 * @param {Place} place
 * @param {Run[]} runs one more than a page, if there are older ones
 */
export function sidebar(place, runs) {
  return h(Sidebar, { place, runs });
}

/**
 * In a narrow window the runs and the tools are behind a button, until a link among them is followed.
 * @param {{place: Place, runs: Run[]}} props
 */
function Sidebar({ place, runs }) {
  const [open, setOpen] = useState(false);
  /** @param {Event} event */
  const onclick = (event) => {
    if (open && /** @type {Element} */ (event.target).closest("a")) {
      setOpen(false);
      byId("main").focus();
    }
  };
  /** @type {(section: string, label: string, params?: Params) => Child} */
  const link = (section, label, params = {}) =>
    h("a", { href: `#/${section}${queryOf(params)}`, "aria-current": place.section === section && "page" }, label);
  return [
    h("div.brand", {},
      h("img", { src: "/page/icon.svg", alt: "", width: 24, height: 24 }),
      h("strong", {}, "Troupe"),
      h("button.primary.small", { type: "button", onclick: () => startRun() }, "New run"),
      h("button.small.menu", { type: "button", "aria-expanded": String(open), onclick: () => setOpen(!open) }, "Menu")),
    h("nav.runs", { "aria-label": "Runs", onclick },
      listing.offset > 0 && turn("Newer runs", -RUNS_A_PAGE),
      runs.slice(0, RUNS_A_PAGE).map((run) => item(run, run.run === place.run)),
      runs.length > RUNS_A_PAGE && turn("Older runs", RUNS_A_PAGE)),
    h("nav.tools", { "aria-label": "Tools", onclick },
      link("memories", "Memories"),
      link("sql", "SQL", { run: place.run }),
      h("button", { type: "button", onclick: switchTheme }, "Theme"),
      h("button", { type: "button", onclick: showKeys }, "Keys")),
  ];
}

/**
 * @param {Run} run
 * @param {boolean} current
 */
function item(run, current) {
  const waits = run.approvals.length > 0 && run.status !== "cancelled";
  return h("a", { key: run.run, href: toRun(run.run), "aria-current": current && "page" },
    dot(waits ? "waiting" : run.status),
    h("span.goal", {}, run.goal.slice(0, 200) || run.run),
    h("small", {}, `${waits ? "needs approval" : run.status} · ${day(run.started)}`));
}

/**
 * @param {string} label
 * @param {number} by
 */
function turn(label, by) {
  const onclick = () => {
    listing.offset += by;
    refresh();
  };
  return h("button.small", { key: label, type: "button", onclick }, label);
}
