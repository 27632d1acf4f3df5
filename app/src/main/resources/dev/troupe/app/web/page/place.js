// The address: #/runs/RUN/TAB?PARAMS, #/memories or #/sql.

import { queryOf } from "./api.js";

/** @returns {Place} */
export function here() {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [section = "", run = "", tab = ""] = path.split("/").map((part) => part.replace(/[^a-z0-9-]/g, ""));
  return { path, section, run, tab: tab || "overview", params: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/**
 * @param {string} run
 * @param {string} [tab]
 * @param {Params} [params]
 */
export function toRun(run, tab = "overview", params = {}) {
  return `#/runs/${run}/${tab}${queryOf(params)}`;
}

/**
 * The same place with these parameters changed.
 * @param {Place} place
 * @param {Params} changes
 */
export function changed(place, changes) {
  return `#/${place.path}${queryOf({ ...place.params, ...changes })}`;
}

/** How many times a person has asked for a view to be loaded again. */
export let reloads = 0;

/**
 * Goes to an address. If the page is there already, its view is loaded again.
 * @param {string} address
 */
export function go(address) {
  if (address !== changed(here(), {})) {
    location.hash = address;
  } else {
    reloads++;
    refresh();
  }
}

/** Asks for the page to be drawn again, after something that the address does not show. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}
