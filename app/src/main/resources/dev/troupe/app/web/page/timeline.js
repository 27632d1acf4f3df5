// When each agent worked. A task's shards and an agent's delegates fold into its row.

import { h } from "./dom.js";
import { compact, duration, number, percent, sum, tokens } from "./format.js";
import { agentLink, dot, pager, statusOf } from "./parts.js";
import { changed } from "./place.js";

export const UNFOLDED_ROWS = 25;

const MAX_TICKS = 6;
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Agents} top
 * @param {Agents | null} inner the rows under the one that is unfolded
 */
export function timeline(place, run, top, inner) {
  const end = Math.max(top.millis, inner?.millis ?? 0, 1);
  const seconds = end / 1000 / MAX_TICKS;
  const tick = 1000 * (TICK_SECONDS.find((each) => each >= seconds) ?? 3600 * Math.ceil(seconds / 3600));
  const ticks = Array.from({ length: Math.ceil((0.93 * end) / tick) }, (_, index) => index * tick);
  return h("div.timeline", { style: `--tick: ${percent(tick, end)}%` },
    h("div.lane.axis", { "aria-hidden": "true" },
      h("span"),
      h("div.track", {}, ticks.map((at) => h("span", { style: `left: ${percent(at, end)}%` }, duration(at)))),
      h("span.doing", {}, "Last step"),
      h("span.number", {}, "Tokens")),
    top.agents.map((agent) => {
      const open = inner !== null && agent.id === place.params.open;
      return h("div", {},
        lane(run, agent, end, fold(place, agent, open)),
        open && h("div.inner", {},
          inner.agents.map((child) => lane(run, child, end, null)),
          pager(place, "inner", UNFOLDED_ROWS, inner.total)));
    }));
}

/**
 * @param {Place} place
 * @param {Agent} agent
 * @param {boolean} open
 */
function fold(place, agent, open) {
  const href = changed(place, { open: open ? null : agent.id, inner: null });
  const label = `${number(agent.children)} under ${agent.id}`;
  return agent.children > 0 &&
    h("a.fold", { href, "aria-expanded": String(open), "aria-label": label }, `${number(agent.children)} ${open ? "▾" : "▸"}`);
}

/**
 * @param {Overview} run
 * @param {Agent} agent
 * @param {number} end
 * @param {Child} toggle
 */
function lane(run, agent, end, toggle) {
  const status = statusOf(agent, run);
  const shards = Object.entries(agent.shards).map(([name, tally]) => `${number(tally)} ${name}`).join(", ");
  const last = sum(agent.shards) ? shards : agent.reason ?? agent.doing;
  const doing = [agent.node, last].filter(Boolean).join(" · ");
  return h("div.lane", {},
    h("span.name", {}, dot(status), agentLink(run, agent.id), toggle),
    h("div.track", {},
      agent.spans.map(([from, to]) =>
        h("span.span", {
          "data-status": status,
          title: `${duration(to - from)}, from ${duration(from)}`,
          style: `left: ${percent(from, end)}%; width: ${percent(to - from, end)}%`,
        }))),
    h("span.doing", { title: doing }, doing),
    h("span.number", {}, agent.calls ? compact(tokens(agent.usage)) : "–"));
}
