// One agent: where it stands, the size of its context at each step, and all that it saw and said.

import { cancel, tell } from "./actions.js";
import { providerWait } from "./activity.js";
import { get } from "./api.js";
import { h } from "./dom.js";
import { explanation } from "./failures.js";
import { FollowBox } from "./follow.js";
import { cacheRate, compact, count, dollars, number, percent, sum, tokens } from "./format.js";
import { outputLink, withOutputLinks } from "./links.js";
import { markdown } from "./markdown.js";
import { agentLink, badge, card, offsetOf, pageLink, pager, progress, statusOf } from "./parts.js";
import { changed, toRun } from "./place.js";
import { reworkButtons } from "./rework.js";

const MESSAGES_A_PAGE = 50;
const MAX_BARS = 200;

/** Longer text starts folded. */
const OPEN_CHARACTERS = 700;

/** The run and the agent that were last seen live. That transcript stays at its end after the agent has ended. */
let followed = "";

/** @type {(place: Place, run: Run, agent: string) => boolean} */
const follows = (place, run, agent) => followed === `${run.run} ${agent}` && !isPaged(place);

/** @param {Place} place */
const isPaged = ({ params }) => Boolean(params.paged || params.from || params.at);

/** @type {(run: Run, agent: Agent) => boolean} */
const isLive = (run, agent) => run.status === "running" && ["pending", "running"].includes(agent.status);

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {string} agent
 * @returns {Promise<Transcript>}
 */
export async function loadTranscript(place, run, agent) {
  /** @type {(last: boolean) => Promise<Transcript>} */
  const load = (last) =>
    get(`runs/${run.run}/transcript`, { agent, last: last ? "true" : null, offset: offsetOf(place, "from"), limit: MESSAGES_A_PAGE });
  const last = follows(place, run, agent) || (run.status === "running" && !isPaged(place));
  const loaded = await load(last);
  if (isLive(run, loaded.agent)) followed = `${run.run} ${agent}`;
  return last && loaded.offset > 0 && !follows(place, run, agent) ? load(false) : loaded;
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Transcript} loaded
 */
export function transcript(place, run, loaded) {
  const { agent, offset, total, messages } = loaded;
  const following = follows(place, run, agent.id);
  const pinned = { ...place, params: { ...place.params, agent: agent.id, at: "", paged: "1", from: String(offset || "") } };
  const follow = isLive(run, agent) && changed(pinned, { from: null, paged: null });
  return [
    about({ ...place, params: { ...place.params, agent: agent.id, at: "" } }, run, loaded),
    loaded.steps.length > 0 && context(pinned, loaded.steps),
    total > 0 && card("Transcript",
      [follow && pageLink("Follow", following ? "Following" : "Follow", !following && follow),
        pager(pinned, "from", MESSAGES_A_PAGE, total)],
      h(FollowBox, {
        label: "Messages",
        follows: following,
        position: offset,
        stay: changed(pinned, {}),
        follow: offset + messages.length === total && follow,
        content: h("div.messages", {},
          messages.map((each, index) => message(run, agent.id, each, offset + index, place.params.at === String(each.seq)))),
      })),
  ];
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Transcript} loaded
 */
function about(place, run, { agent, report, total, failure }) {
  const shards = sum(agent.shards);
  const open = ["pending", "running"].includes(agent.status) && !["succeeded", "failed", "cancelled"].includes(run.status);
  const listens = !shards && (!agent.task || agent.prompt !== null);
  const into = changed(place, { parent: agent.id, offset: null, search: null, status: null });
  const outcome = failure ? [] : [["Reason", agent.reason]];
  return card([h("span.mono", {}, agent.id), badge(statusOf(agent, run))],
    [
      open && listens && h("button.small", { type: "button", onclick: () => tell(run, agent.id) }, "Tell"),
      open && agent.task && h("button.small", { type: "button", onclick: () => cancel(run, agent.id) }, "Cancel task"),
      agent.task && reworkButtons(run, agent.id, agent.status),
      total > 0 && !shards && h("a.button.small", { href: toRun(run.run, "changes", { agent: agent.id }) }, "Changes"),
      total > 0 && outputLink(run, agent.id, "a.button.small", "Output"),
      total > 0 && h("a.button.small", { href: toRun(run.run, "journal", { agent: agent.id }) }, "Events"),
    ],
    h("div.padded.failure", {},
      h("p.facts", {},
        agent.parent !== null && h("span", {}, "under ", agentLink(run, agent.parent)),
        agent.children > 0 && h("a", { href: into }, count(agent.children, shards ? "shard" : "delegate")),
        agent.node !== null && h("span", {}, "on ", h("span.mono", {}, agent.node)),
        h("span", {}, count(agent.calls, "model call")),
        h("span", {}, `${compact(tokens(agent.usage))} tokens, ${cacheRate(agent.usage)} cached`),
        agent.usage.cost_usd !== null && h("span", {}, dollars(agent.usage.cost_usd))),
      shards > 0 && progress(agent.shards),
      run.status === "running" && providerWait(agent.provider_wait),
      h("dl.terms", {},
        [["Task", agent.prompt], ["Command", agent.command], ...outcome].map(([name, text]) => text &&
          h("div", {}, h("dt", {}, name), h(name === "Command" ? "dd.prose.mono" : "dd.prose", {}, withOutputLinks(run, text, agent.id)))),
        !failure && report !== "" &&
          h("div", {}, h("dt", {}, "Report"), h("dd", {}, markdown(report, (text) => withOutputLinks(run, text, agent.id))))),
      failure && explanation(run, failure)));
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
 * @param {Run} run
 * @param {string} agent
 * @param {Message} said
 * @param {number} index its place in the whole transcript
 * @param {boolean} target
 */
function message(run, agent, said, index, target) {
  const trouble = said.label.endsWith("error") || ["failure", "model.failed"].includes(said.label);
  const reduced = said.label === "context" || said.label.startsWith("in place of");
  const content = said.text.trimEnd();
  return h("article.message",
    { key: index, "data-role": said.role, "data-target": target, "data-trouble": trouble, "data-reduced": reduced },
    h("header", {}, h("b", {}, said.role), h("small", {}, said.label)),
    h("div", {},
      content !== "" && text(content, said.role === "assistant" ? "p.prose" : "pre", withOutputLinks(run, content, agent)),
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
 * @param {Child} [shown] the content with its links
 */
function text(content, tag, shown = content) {
  if (content.length <= OPEN_CHARACTERS) return h(tag, {}, shown);
  const start = content.trimStart().slice(0, 160).split("\n")[0];
  return h("details", {}, h("summary", {}, h("span", {}, start), h("small", {}, count(content.length, "character"))), h(tag, {}, shown));
}
