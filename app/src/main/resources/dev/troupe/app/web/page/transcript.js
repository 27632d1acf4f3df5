// One agent: where it stands, the size of its context at each step, and all that it saw and said.

import { cancel, tell } from "./actions.js";
import { get } from "./api.js";
import { h } from "./dom.js";
import { cacheRate, compact, count, dollars, number, percent, sum, tokens } from "./format.js";
import { agentLink, badge, card, offsetOf, pager, progress, statusOf } from "./parts.js";
import { changed, toRun } from "./place.js";

const MESSAGES_A_PAGE = 50;
const MAX_BARS = 200;

/** Longer text starts folded. */
const OPEN_CHARACTERS = 700;

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {string} agent
 * @returns {Promise<Transcript>}
 */
export function loadTranscript(place, run, agent) {
  return get(`runs/${run.run}/transcript`, { agent, offset: offsetOf(place, "from"), limit: MESSAGES_A_PAGE });
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Transcript} loaded
 */
export function transcript(place, run, loaded) {
  const pinned = { ...place, params: { ...place.params, agent: loaded.agent.id, at: "" } };
  const pages = () => pager(pinned, "from", MESSAGES_A_PAGE, loaded.total);
  return [
    about(pinned, run, loaded),
    loaded.steps.length > 0 && context(pinned, loaded.steps),
    loaded.total > 0 && card("Transcript", pages(),
      h("div.messages", {}, loaded.messages.map((each) => message(each, place.params.at === String(each.seq)))),
      pages()),
  ];
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Transcript} loaded
 */
function about(place, run, { agent, report, total }) {
  const shards = sum(agent.shards);
  const open = ["pending", "running"].includes(agent.status) && !["succeeded", "failed", "cancelled"].includes(run.status);
  const listens = !shards && (!agent.task || agent.prompt !== null);
  const into = changed(place, { parent: agent.id, offset: null, search: null, status: null });
  return card([h("span.mono", {}, agent.id), badge(statusOf(agent, run))],
    [
      open && listens && h("button.small", { type: "button", onclick: () => tell(run, agent.id) }, "Tell"),
      open && agent.task && h("button.small", { type: "button", onclick: () => cancel(run, agent.id) }, "Cancel task"),
      total > 0 && !shards && h("a.button.small", { href: toRun(run.run, "changes", { agent: agent.id }) }, "Changes"),
      total > 0 && h("a.button.small", { href: toRun(run.run, "journal", { agent: agent.id }) }, "Events"),
    ],
    h("div.padded", {},
      h("p.facts", {},
        agent.parent !== null && h("span", {}, "under ", agentLink(run, agent.parent)),
        agent.children > 0 && h("a", { href: into }, count(agent.children, shards ? "shard" : "delegate")),
        agent.node !== null && h("span", {}, "on ", h("span.mono", {}, agent.node)),
        h("span", {}, count(agent.calls, "model call")),
        h("span", {}, `${compact(tokens(agent.usage))} tokens, ${cacheRate(agent.usage)} cached`),
        agent.usage.cost_usd !== null && h("span", {}, dollars(agent.usage.cost_usd))),
      shards > 0 && progress(agent.shards),
      h("dl.terms", {},
        [["Task", agent.prompt], ["Command", agent.command], ["Reason", agent.reason], ["Report", report]].map(([name, text]) =>
          Boolean(text) && h("div", {}, h("dt", {}, name), h(name === "Command" ? "dd.prose.mono" : "dd.prose", {}, text))))));
}

/**
 * @param {Place} place
 * @param {Step[]} steps
 */
function context(place, steps) {
  const first = Math.max(0, steps.length - MAX_BARS);
  const shown = steps.slice(first);
  const peak = Math.max(...shown.map((step) => step.input_tokens));
  const legend = ["cached", "new", "reduced"].map((name) => h(`span.key.${name}`, {}, name));
  return card(first ? `Context at its last ${MAX_BARS} steps` : "Context at each step", legend,
    h("div.chart", {},
      h("div.scale", {}, h("span", {}, compact(peak)), h("span", {}, "0")),
      h("div.bars", {},
        shown.map((step, index) => {
          const label = `Step ${first + index + 1}: ${number(step.input_tokens)} tokens, ${number(step.cached_tokens)} cached`
            + (step.reduced ? `. Older turns were ${step.reduced} just before.` : "");
          const href = changed(place, { from: step.message - (step.message % MESSAGES_A_PAGE) || null, at: step.seq });
          return h(step.reduced ? "a.reduced" : "a", { href, title: label, "aria-label": label },
            h("span.new", { style: `height: ${percent(step.input_tokens - step.cached_tokens, peak)}%` }),
            h("span.cached", { style: `height: ${percent(step.cached_tokens, peak)}%` }));
        }))));
}

/**
 * @param {Message} said
 * @param {boolean} target
 */
function message(said, target) {
  const trouble = said.label.endsWith("error");
  return h("article.message", { "data-key": said.seq, "data-role": said.role, "data-target": target, "data-trouble": trouble, "data-reduced": said.label === "context" || said.label.startsWith("in place of") },
    h("header", {}, h("b", {}, said.role), h("small", {}, said.label)),
    h("div", {},
      said.text.trim() !== "" && text(said.text.trimEnd(), said.role === "assistant" ? "p.prose" : "pre"),
      (said.calls ?? []).map((call) =>
        h("div.call", {}, h("b.mono", {}, call.name), text(call.malformed ?? argumentsOf(call), "pre")))));
}

/** @param {Call} call */
function argumentsOf(call) {
  return Object.entries(call.arguments)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
}

/**
 * @param {string} content
 * @param {string} tag
 */
function text(content, tag) {
  if (content.length <= OPEN_CHARACTERS) return h(tag, {}, content);
  const start = content.trimStart().slice(0, 160).split("\n")[0];
  return h("details", {}, h("summary", {}, h("span", {}, start), h("small", {}, count(content.length, "character"))), h(tag, {}, content));
}
