// Where the tokens and the money went.

import { get } from "./api.js";
import { h } from "./dom.js";
import { cacheRate, dollars, number, percent, tokens } from "./format.js";
import { agentLink, card, empty, offsetOf, pager, table } from "./parts.js";
import { changed } from "./place.js";

const ROWS_A_PAGE = 50;
const HEADS = ["Share of tokens", "#Calls", "#Input", "#Cached", "#Output", "#Cost"];

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function costView(place, run) {
  if (run.models.length === 0) return empty("No model was called, so this run has cost nothing.");
  const { parent } = place.params;
  /** @type {Agents} */
  const page = await get(`runs/${run.run}/agents`, { parent, order: "tokens", offset: offsetOf(place, "offset"), limit: ROWS_A_PAGE });
  /** @param {Spent} spent */
  const cells = ({ calls, usage }) => [
    h("div.progress", {}, h("span", { "data-status": "running", style: `width: ${percent(tokens(usage), tokens(run.usage))}%` })),
    number(calls), number(usage.input_tokens), cacheRate(usage), number(usage.output_tokens), dollars(usage.cost_usd),
  ];
  /** @param {Agent} agent */
  const name = (agent) => [
    agentLink(run, agent.id),
    agent.children > 0 &&
      h("a.fold", { href: changed(place, { parent: agent.id, offset: null }), "aria-label": `Those under ${agent.id}` }, `${number(agent.children)} ▸`),
  ];
  return [
    card("By model", run.usage.cost_usd === null && "A price is not known, so neither is the cost.",
      table("cost", ["Model", ...HEADS], run.models.map((model) => [h("span.mono", {}, model.model), ...cells(model)]))),
    card(parent ? `Under ${parent}` : "By task", parent && h("a", { href: changed(place, { parent: null, offset: null }) }, "‹ All tasks"),
      table("cost", ["Agent", ...HEADS], page.agents.map((agent) => [name(agent), ...cells(agent)])),
      pager(place, "offset", ROWS_A_PAGE, page.total)),
  ];
}
