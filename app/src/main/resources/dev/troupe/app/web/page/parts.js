// The pieces that several views share.

import { h, useLayoutEffect, useRef } from "./dom.js";
import { number, percent, sum } from "./format.js";
import { changed, go, toRun } from "./place.js";

export const TASK_STATUSES = ["done", "running", "failed", "limit", "cancelled", "dropped", "skipped", "pending"];

/** @param {string} status */
export const badge = (status) => h("span.badge", { "data-status": status }, status);

/** The badge of a check that passed although some tests fail, as they did on the base. */
export const excusedBadge = () => h("span.badge", { "data-status": "excused" }, "passed with known failures");

/** @param {Overview} run */
export const excusesFailures = (run) => run.verified === true && (run.tests?.known_failures.length ?? 0) > 0;

/** @param {string} status */
export const dot = (status) => h("span.dot", { "data-status": status, role: "img", "aria-label": status, title: status });

/** @param {...Child} text */
export const empty = (...text) => h("p.empty", {}, text);

/**
 * An agent that has not ended is not at work while its run stands still.
 * @param {Agent} agent
 * @param {Run} run
 */
export function statusOf(agent, run) {
  if (agent.waiting && run.status !== "cancelled") return "waiting";
  if (agent.provider_wait && run.status === "running") return "waiting";
  return agent.status === "running" && run.status !== "running" ? "stopped" : agent.status;
}

/**
 * @param {Run} run
 * @param {string} id
 */
export const agentLink = (run, id) => h("a.mono", { href: toRun(run.run, "agents", { agent: id }) }, id);

/**
 * @param {Child} title
 * @param {Child} aside
 * @param {...Child} content
 */
export function card(title, aside, ...content) {
  return h("section.card", {}, h("header", {}, h("h2", {}, title), h("div.aside", {}, aside)), content);
}

/** @param {Counts} counts tasks by status */
export function progress(counts) {
  const present = TASK_STATUSES.filter((status) => counts[status]);
  const label = present.map((status) => `${number(counts[status] ?? 0)} ${status}`).join(", ");
  return h("div.progress", { role: "img", "aria-label": label || "no tasks", title: label },
    present.map((status) => h("span", { "data-status": status, style: `width: ${percent(counts[status] ?? 0, sum(counts))}%` })));
}

/**
 * @param {Place} place
 * @param {string} name the parameter that holds the offset
 * @param {number} size
 * @param {number} total
 */
export function pager(place, name, size, total) {
  const offset = offsetOf(place, name);
  if (total <= size && offset === 0) return null;
  const showsEnd = offset < total && offset + size >= total;
  const last = showsEnd ? offset : Math.max(0, Math.floor((total - 1) / size) * size);
  /** @type {(label: string, sign: string, to: number) => Child} */
  const step = (label, sign, to) => pageLink(label, sign, to !== offset && changed(place, { [name]: to || null }));
  return h("nav.pager", { "aria-label": "Pages" },
    step("First page", "«", 0),
    step("Previous page", "‹", Math.max(0, offset - size)),
    h("span", {}, `${number(Math.min(offset + 1, total))}–${number(Math.min(offset + size, total))} of ${number(total)}`),
    step("Next page", "›", Math.min(last, offset + size)),
    step("Last page", "»", last));
}

/**
 * @param {string} label
 * @param {string} text
 * @param {string | false} href false if there is no such page
 */
export function pageLink(label, text, href) {
  return h("a.button.small", { href, role: "link", tabindex: href ? 0 : -1, "aria-label": label, "aria-disabled": !href && "true" }, text);
}

/**
 * @param {Place} place
 * @param {string} name
 */
export const offsetOf = (place, name) => Math.max(0, Math.floor(Number(place.params[name])) || 0);

/**
 * A form whose fields are parameters of the address. It applies on Enter, and when a choice is made.
 * Leaving a field does not apply it, because that would undo the Back or the click with which the person left.
 * @param {Place} place
 * @param {string[]} forgotten parameters that a new filter makes meaningless
 * @param {...Child} fields
 */
export function filters(place, forgotten, ...fields) {
  /** @param {Event} event */
  const apply = (event) => {
    event.preventDefault();
    const values = [...new FormData(/** @type {HTMLFormElement} */ (event.currentTarget))];
    go(changed(place, Object.fromEntries([...forgotten.map((name) => [name, null]), ...values])));
  };
  /** @param {Event} event */
  const onchange = (event) => event.target instanceof HTMLSelectElement && apply(event);
  return h("form.filters", { role: "search", onsubmit: apply, onchange }, fields, h("button", { hidden: true }, "Apply"));
}

/**
 * @param {Place} place
 * @param {string} name
 * @param {string} label
 */
export function searchField(place, name, label) {
  return h(SearchField, { name, label, value: place.params[name] ?? "", address: changed(place, {}) });
}

/**
 * The field follows the address when that changes, and the person's typing otherwise.
 * @param {{name: string, label: string, value: string, address: string}} props
 */
function SearchField({ name, label, value, address }) {
  const ref = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    if (ref.current) ref.current.value = value;
  }, [address]);
  // The button with which a browser clears the field sends this event.
  const onsearch = () => value !== "" && ref.current?.value === "" && ref.current.form?.requestSubmit();
  return h("input", { ref, onsearch, type: "search", name, placeholder: label, "aria-label": label, autocomplete: "off" });
}

/**
 * @param {Place} place
 * @param {string} name
 * @param {string} any the label of no choice
 * @param {[value: string, label: string][]} choices
 */
export function choiceField(place, name, any, choices) {
  const chosen = place.params[name] ?? "";
  const unlisted = chosen === "" || choices.some(([value]) => value === chosen) ? [] : [[chosen, chosen]];
  return h("select", { name, value: chosen, "aria-label": name },
    [["", any], ...choices, ...unlisted].map(([value, label]) => h("option", { value }, label)));
}

/**
 * @param {string} name the table's class
 * @param {string[]} heads one that starts with # is of a column of numbers
 * @param {Child[][]} rows
 * @param {(string | number)[]} [keys] one for each row, so that the focus stays with its row when others are added
 */
export function table(name, heads, rows, keys) {
  /** @type {(tag: string, column: number) => string} */
  const aligned = (tag, column) => (heads[column]?.startsWith("#") ? `${tag}.number` : tag);
  return h("div.scroll", { tabindex: 0 },
    h(`table.${name}`, {},
      h("thead", {}, h("tr", {}, heads.map((head, column) => h(aligned("th", column), { scope: "col" }, head.replace(/^[# ]/, ""))))),
      h("tbody", {},
        rows.map((cells, row) => h("tr", { key: keys?.[row] }, cells.map((cell, column) => h(aligned("td", column), {}, cell)))))));
}
