// The fields of an event, with every text shown as text however deep it lies.

import { h } from "./dom.js";
import { withOutputLinks } from "./links.js";

/**
 * @param {Run} run
 * @param {string | null} agent the event's agent, whose output its texts may point to
 * @param {unknown} value
 * @returns {Child}
 */
export function fieldValue(run, agent, value) {
  if (typeof value === "string") return h("pre", {}, withOutputLinks(run, value, agent));
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) return h("pre", {}, JSON.stringify(value));
  if (Array.isArray(value)) {
    // A list of thousands of paths stays one element.
    return value.every((item) => typeof item !== "object" && !String(item).includes("\n"))
      ? h("pre", {}, value.join("\n"))
      : h("div.items", {}, value.map((item) => fieldValue(run, agent, item)));
  }
  return h("dl.terms.nested", {},
    Object.entries(value).map(([name, inner]) => h("div", {}, h("dt", {}, name), h("dd", {}, fieldValue(run, agent, inner)))));
}
