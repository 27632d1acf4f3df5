// Why a run has stopped, what it warns of, and what a live one is waiting for: its commands, or its provider.

import { h } from "./dom.js";
import { clock, count, duration, number } from "./format.js";
import { outputLink, withTaskLinks } from "./links.js";
import { card } from "./parts.js";
import { toRun } from "./place.js";

export const WARNINGS_IN_HEAD = 2;

/** What a run does while no task works, by the purpose of a command or the duty of an agent. The first that applies is said. */
const DOING = {
  setup: "running setup", verify: "verifying", plan: "planning", review: "reviewing", learn: "learning a command",
  answer: "answering", each: "listing files",
};

/**
 * @param {Overview} run
 * @param {boolean} brief whether to fold the warnings into one line
 */
export function banners(run, brief) {
  const more = run.warnings.length - WARNINGS_IN_HEAD;
  const warnings = run.warnings.slice(0, WARNINGS_IN_HEAD).map((text, index) =>
    h("p.reason.warning", { "data-status": "paused" }, "Warning: ", withTaskLinks(run, text, run.names),
      more > 0 && index === WARNINGS_IN_HEAD - 1 &&
        [" ", h("a", { href: toRun(run.run, "overview", { warning: 0 }) }, count(more, "more warning"))]));
  return [
    run.reason !== null && h("p.reason", { "data-status": run.status }, withTaskLinks(run, run.reason, run.names)),
    providerWait(run.provider_wait),
    brief && warnings.length > 0
      ? h("details.reason.folded", { key: `warnings ${run.run}`, "data-status": "paused" },
        h("summary", {}, h("b", {}, count(run.warnings.length, "warning")), h("span", {}, run.warnings[0])), warnings)
      : warnings,
  ];
}

/**
 * Says in a few words what a live run is doing.
 * @param {Overview} run
 */
export function atWork(run) {
  const waiting = run.provider_wait?.agents ?? 0;
  const working = Math.max(0, (run.counts.running ?? 0) - waiting);
  if (waiting > 0) return `${working ? `${number(working)} at work, ` : ""}${number(waiting)} waiting for the provider`;
  if (working > 0) return `${number(working)} at work`;
  const busy = [...run.commands.map((command) => command.purpose), ...run.duties];
  const doing = Object.entries(DOING).find(([name]) => busy.includes(name))?.[1];
  if (doing) return doing;
  if (run.approvals.length > 0) return "waiting for approval";
  return run.plan.state === "proposed" ? "checking the plan" : "preparing the next step";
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
