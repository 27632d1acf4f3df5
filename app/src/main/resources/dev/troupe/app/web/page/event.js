// One event of the journal in full.

import { get, messageOf } from "./api.js";
import { AddressedDialog } from "./dialog.js";
import { h } from "./dom.js";
import { fieldValue } from "./fields.js";
import { changed } from "./place.js";

/**
 * Loads the event that the address names as `event`, if it names one.
 * @param {Place} place
 * @param {Overview} run
 */
export async function openedEvent(place, run) {
  const seq = place.params.event;
  if (seq === undefined) return null;
  /** @type {(title: string, content: Child) => Child} */
  const dialog = (title, content) => h(AddressedDialog, { key: seq, title, closed: changed(place, { event: null }) }, content);
  try {
    const event = await get(`runs/${run.run}/journal/${Number(seq)}`);
    const fields = Object.entries({ time: event.time, agent: event.agent ?? "–", ...event.data });
    return dialog(`Event ${seq}: ${event.kind}`,
      h("dl.terms", { tabindex: 0 },
        fields.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, fieldValue(run, event.agent, value))))));
  } catch (error) {
    return dialog(`Event ${seq}`, h("p.problem", {}, messageOf(error)));
  }
}
