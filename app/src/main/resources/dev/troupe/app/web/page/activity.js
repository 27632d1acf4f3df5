// Why a run has stopped, what it warns of, and what a live one is waiting for: its commands, or its provider.

import { h } from "./dom.js";
import { clock, count, duration, number } from "./format.js";
import { outputLink, withTaskLinks } from "./links.js";
import { card } from "./parts.js";
import { toRun } from "./place.js";

export const WARNINGS_IN_HEAD = 2;

/** @param {Overview} run */
export function banners(run) {
  const more = run.warnings.length - WARNINGS_IN_HEAD;
  return [
    run.reason !== null && h("p.reason", { "data-status": run.status }, withTaskLinks(run, run.reason, run.names)),
    providerWait(run.provider_wait),
    run.warnings.slice(0, WARNINGS_IN_HEAD).map((text, index) =>
      h("p.reason.warning", { "data-status": "paused" }, "Warning: ", withTaskLinks(run, text, run.names),
        more > 0 && index === WARNINGS_IN_HEAD - 1 &&
          [" ", h("a", { href: toRun(run.run, "overview", { warning: 0 }) }, count(more, "more warning"))])),
  ];
}

/** @param {Overview} run */
export function atWork(run) {
  const waiting = run.provider_wait?.agents ?? 0;
  const working = Math.max(0, (run.counts.running ?? 0) - waiting);
  if (waiting === 0) return `${number(working)} at work`;
  return `${working ? `${number(working)} at work, ` : ""}${number(waiting)} waiting for the provider`;
}

/** @param {ProviderWait | null} wait */
export function providerWait(wait) {
  return wait && h("p.reason.provider", { "data-status": "waiting" },
    h("b", {}, `Waiting for the provider since ${clock(wait.since)}`),
    ` (${duration(Math.max(1000, Math.round((Date.now() - Date.parse(wait.since)) / 1000) * 1000))}).`,
    ` ${count(wait.agents, "agent")} will try again. The last error: ${wait.error}`);
}

/** @param {Overview} run */
export function runningCommands(run) {
  return run.commands.length > 0 && card("Running now", null,
    h("div.padded.commands", {}, run.commands.map(({ task, purpose, command }) =>
      h("p", { key: `${task} ${purpose} ${command}` },
        h("b", {}, task === null ? purpose : `${task}: ${purpose}`),
        h("code", { title: command }, command),
        outputLink(run, task, "a", "Live output")))));
}
