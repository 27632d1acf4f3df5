// The list of runs, and the way to everything else.

import { startRun } from "./actions.js";
import { h } from "./dom.js";
import { day } from "./format.js";
import { showKeys } from "./keys.js";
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
  /** @type {(section: string, label: string) => Child} */
  const link = (section, label) => h("a", { href: `#/${section}`, "aria-current": place.section === section && "page" }, label);
  return [
    h("div.brand", {},
      h("img", { src: "/page/icon.svg", alt: "", width: 24, height: 24 }),
      h("strong", {}, "Troupe"),
      h("button.primary.small", { type: "button", onclick: startRun }, "New run")),
    h("nav.runs", { "aria-label": "Runs" },
      listing.offset > 0 && turn("Newer runs", -RUNS_A_PAGE),
      runs.slice(0, RUNS_A_PAGE).map((run) => item(run, run.run === place.run)),
      runs.length > RUNS_A_PAGE && turn("Older runs", RUNS_A_PAGE)),
    h("nav.tools", { "aria-label": "Tools" },
      link("memories", "Memories"),
      link("sql", "SQL"),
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
  return h("a", { href: toRun(run.run), "aria-current": current && "page" },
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
  return h("button.small", { type: "button", onclick }, label);
}
