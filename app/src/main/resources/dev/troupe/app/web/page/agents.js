// The tree of agents, beside the transcript of the one that is chosen.

import { get } from "./api.js";
import { h } from "./dom.js";
import { compact, number, sum, tokens } from "./format.js";
import { badge, choiceField, dot, empty, filters, offsetOf, pager, searchField, statusOf, TASK_STATUSES } from "./parts.js";
import { changed } from "./place.js";
import { loadTranscript, transcript } from "./transcript.js";

const AGENTS_A_PAGE = 50;

/** @type {[string, string][]} */
const STATUS_CHOICES = ["failed,limit", ...TASK_STATUSES].map((each) => [each, each.includes(",") ? "Failures" : each]);

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function agentsView(place, run) {
  const { parent, search, status } = place.params;
  /** @type {Agents} */
  const page = await get(`runs/${run.run}/agents`, { parent, search, status, offset: offsetOf(place, "offset"), limit: AGENTS_A_PAGE });
  const chosen = place.params.agent ?? page.agents[0]?.id;
  const loaded = chosen === undefined ? null : await loadTranscript(place, run, chosen);
  return h("div.split", {},
    h("section.card.picker", {},
      filters(place, ["offset"],
        searchField(place, "search", "Find an agent"),
        choiceField(place, "status", "Any", STATUS_CHOICES)),
      parent !== undefined && h("a.back", { href: changed(place, { parent: null, offset: null }) }, `‹ Out of ${parent}`),
      h("nav.list", { "aria-label": "Agents" }, page.agents.map((agent) => item(place, run, agent, agent.id === chosen))),
      page.total === 0 && empty("No agent matches."),
      pager(place, "offset", AGENTS_A_PAGE, page.total)),
    loaded && h("div.stack", { "data-key": chosen }, transcript(place, run, loaded)));
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Agent} agent
 * @param {boolean} current
 */
function item(place, run, agent, current) {
  const shards = sum(agent.shards);
  const into = shards ? { parent: agent.id, offset: null, search: null } : {};
  const href = changed(place, { agent: agent.id, from: null, at: null, paged: null, ...into });
  const failedShards = (agent.shards.failed ?? 0) + (agent.shards.limit ?? 0);
  return h("a", { key: agent.id, href, "aria-current": current && "true" },
    dot(statusOf(agent, run)),
    h("span.mono", {}, agent.id),
    failedShards > 0
      ? h("span.badge", { "data-status": "failed" }, `${number(failedShards)} failed`)
      : ["failed", "limit"].includes(agent.status) && badge(agent.status),
    agent.provider_wait && run.status === "running"
      ? h("small", { title: agent.provider_wait.error }, `waits for the provider${shards ? " ›" : ""}`)
      : h("small", {}, shards ? `${number(shards)} ›` : agent.calls > 0 && compact(tokens(agent.usage))));
}
