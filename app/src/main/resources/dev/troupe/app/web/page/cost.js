// Where the money and the tokens went. The dearest come first, until a person sorts by another column.

import { get } from "./api.js";
import { h } from "./dom.js";
import { cacheRate, exactDollars, number, percent, tokens } from "./format.js";
import { agentLink, card, empty, offsetOf, pager } from "./parts.js";
import { changed } from "./place.js";

const ROWS_A_PAGE = 50;

/**
 * Each `order` is the API's name for it. The cost comes first, so that a narrow window shows it.
 * @type {{order: string, label: string, figure: (spent: Spent) => number, text?: (usage: Usage) => string}[]}
 */
const COLUMNS = [
  { order: "cost", label: "Cost", figure: ({ usage }) => usage.cost_usd ?? -1, text: (usage) => exactDollars(usage.cost_usd) },
  { order: "calls", label: "Calls", figure: ({ calls }) => calls },
  { order: "input", label: "Input", figure: ({ usage }) => usage.input_tokens },
  { order: "cached", label: "Cached", figure: ({ usage }) => percent(usage.cached_tokens, usage.input_tokens), text: cacheRate },
  { order: "output", label: "Output", figure: ({ usage }) => usage.output_tokens },
];

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function costView(place, run) {
  if (run.models.length === 0) return empty("No model was called, so this run has cost nothing.");
  const { parent, reverse, order = "cost" } = place.params;
  /** @type {Agents} */
  const page = await get(`runs/${run.run}/agents`, { parent, order, reverse, offset: offsetOf(place, "offset"), limit: ROWS_A_PAGE });
  const figure = COLUMNS.find((column) => column.order === order)?.figure ?? (() => 0);
  const models = [...run.models].sort((a, b) => figure(b) - figure(a) || tokens(b.usage) - tokens(a.usage));
  if (reverse) models.reverse();
  /** @param {Agent} agent */
  const name = (agent) => [
    agentLink(run, agent.id),
    agent.children > 0 &&
      h("a.fold", { href: changed(place, { parent: agent.id, offset: null }), "aria-label": `Those under ${agent.id}` },
        `${number(agent.children)} ▸`),
  ];
  return [
    card("By model", run.usage.cost_usd === null && "A price is not known, so neither is the cost.",
      costTable(place, run, "Model", models.map((model) => row(run, model.model, h("span.mono", {}, model.model), model)))),
    card(parent ? `Under ${parent}` : "By task", parent && h("a", { href: changed(place, { parent: null, offset: null }) }, "‹ All tasks"),
      costTable(place, run, "Agent", page.agents.map((agent) => row(run, agent.id, name(agent), agent))),
      pager(place, "offset", ROWS_A_PAGE, page.total)),
  ];
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {string} subject the head of the first column
 * @param {Child[]} rows
 */
function costTable(place, run, subject, rows) {
  const { reverse, order: chosen = "cost" } = place.params;
  const heads = COLUMNS.map(({ order, label }) => {
    const sorted = order === chosen;
    const href = changed(place, { order, reverse: sorted && !reverse ? "true" : null, offset: null });
    return h("th.number", { scope: "col", "aria-sort": sorted && (reverse ? "ascending" : "descending") }, h("a", { href }, label));
  });
  return h("div.scroll", { tabindex: 0 },
    h("table.cost", {},
      h("thead", {},
        h("tr", {},
          h("th", { scope: "col" }, subject),
          heads,
          h("th.share", { scope: "col" }, run.usage.cost_usd ? "Share of the cost" : "Share of the tokens"))),
      h("tbody", {}, rows)));
}

/**
 * @param {Overview} run
 * @param {string} key
 * @param {Child} name
 * @param {Spent} spent
 */
function row(run, key, name, spent) {
  const { usage } = spent;
  const share = run.usage.cost_usd ? percent(usage.cost_usd ?? 0, run.usage.cost_usd) : percent(tokens(usage), tokens(run.usage));
  return h("tr", { key },
    h("td", {}, name),
    COLUMNS.map(({ figure, text }) => h("td.number", {}, text ? text(usage) : number(figure(spent)))),
    h("td.share", {},
      h("div.progress", { role: "img", "aria-label": `${Math.round(share)}%` },
        h("span", { "data-status": "running", style: `width: ${share}%` }))));
}
