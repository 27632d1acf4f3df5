// The Pull request tab: whether the run is ready, its pieces, what was published, and the text.

import { actionButton } from "./actions.js";
import { get, post } from "./api.js";
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { card, excusedBadge, excusesFailures, offsetOf, pager } from "./parts.js";
import { changed } from "./place.js";
import { jobs, publish, split } from "./publish.js";
import { copyButton, ReportCard } from "./report.js";
import { resume } from "./resume.js";
import { catchUp } from "./rework.js";

const PIECES_A_PAGE = 20;
const MAX_NAMES = 5;

/** A commit of the user's or a new remote leaves no event, so the tab also looks again this often. */
const IDLE_MILLIS = 5000;

let working = false;

/**
 * @param {Place} _
 * @param {Overview} run
 */
export function pullRequestVersion(_, run) {
  return `${run.seq} ${run.status} ${run.verified} ${jobs.started} ${Math.floor(Date.now() / (working ? 1 : IDLE_MILLIS))}`;
}

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function pullRequestView(place, run) {
  /** @type {Handover} */
  const handover = await get(`runs/${run.run}/handover`);
  working = handover.job?.state === "running";
  const apply = run.next.find((step) => step.kind === "apply");
  const piece = handover.pieces.find((each) => each.branch === place.params.piece);
  const version = [handover.commit, run.status, run.verified, run.warnings.length, piece?.verdict, piece?.files].join(" ");
  const stopped = run.branch !== null && run.status !== "running";
  return [
    readiness(run, handover),
    handover.pieces.length > 0 && pieces(place, handover),
    stopped && h(ReportCard, { place, piece: piece?.branch, version }),
    stopped && apply && card("Without a pull request", copyButton("Copy command", apply.command),
      h("div.padded", {},
        h("p", {}, "The page never touches your checkout. To bring the changes into your working tree, run this in a terminal:"),
        h("p", {}, h("code", {}, apply.command)))),
  ];
}

/** @param {string} text a message of the command line's, which starts in lower case */
const sentence = (text) => text.replace(/^(the|a|this) /, (word) => word.charAt(0).toUpperCase() + word.slice(1));

/** @type {(tone: string, label: string) => Child} */
const tag = (tone, label) => h("span.badge", { "data-status": tone }, label);

/**
 * @param {Overview} run
 * @param {Handover} handover
 */
function readiness(run, handover) {
  const { ready, reason, moved, remotes, job, published } = handover;
  const edited = handover.pieces.some((piece) => piece.obstacle !== null);
  const drift = run.next.find((step) => step.kind === "catch_up");
  const idle = run.branch !== null && run.status !== "running" && job?.state !== "running" && run.mode !== "chat";
  /** @type {(name: string, label: string, onclick: () => unknown) => Child} */
  const button = (name, label, onclick) => h(name, { type: "button", key: label, onclick }, label);
  const passed = excusesFailures(run) ? "passed with known failures" : "passed";
  const verdict = run.verified ? `Verify ${passed} on the branch as it is now.` : "No verify command has checked the branch.";
  const parts = handover.pieces_stale ? [] : handover.pieces.map((piece) => piece.published);
  /** @param {Publication} each */
  const isCurrent = (each) => each.remote !== null && each.current;
  const upToDate = isCurrent(published) || (parts.length > 0 && parts.every(isCurrent));
  const pushed = [published, ...parts].some((each) => each.remote !== null);
  const state = !ready ? tag("paused", "not ready") : edited ? tag("stale", "a piece has changed")
    : tag("passed", upToDate ? "published" : pushed ? "ready to update" : "ready");
  return h("div.readiness", {},
    card(["Pull request", state], null,
      h("div.padded", {},
        h("p", {}, reason === null ? `The run ${upToDate ? "is published" : "has succeeded"}. ${verdict}` : sentence(reason)),
        drift && h("p", {}, `${drift.purpose}.`),
        ready && remotes.length === 0 && h("p.muted", {}, "This repository has no remote to publish to. Add one with ",
          h("code", {}, "git remote add origin URL"), ", or copy the text below."),
        (published.remote ?? published.url) !== null && h("p.published", {}, publication(published)),
        h("div.job", { role: "status" }, job && jobLines(run, handover, job)),
        idle && h("div.buttons", {},
          moved && actionButton("button.primary", `verify-again ${run.run}`, "Verify again", () => resume(run)),
          ready && remotes.length > 0 &&
            h(upToDate ? "button" : "button.primary", { type: "button", key: "publish", onclick: () => publish(run) },
              pushed ? "Update…" : "Publish…"),
          ready && button("button", handover.pieces.length > 0 ? "Split again…" : "Split…", () => split(run)),
          button("button", "Catch up…", () => catchUp(run, drift?.arguments.onto ?? ""))))));
}

/**
 * @param {Run} run
 * @param {Handover} handover
 * @param {HandoverJob} job
 */
function jobLines(run, { pieces, pieces_stale }, { kind, state, notices, problems }) {
  if (state === "running") {
    const left = pieces_stale ? 0 : pieces.filter((piece) => piece.verdict === "pending").length;
    const doing = kind === "publish" ? "Publishing." : left ? `Splitting: ${count(left, "piece")} left to verify.` : "Splitting.";
    return h("div.buttons", {}, h("span.dot", { "data-status": "running" }), h("span", {}, `${doing} It goes on if you leave this page.`),
      actionButton("button.small", `stop ${run.run}`, "Stop", () => post(`runs/${run.run}/handover/stop`, {})));
  }
  return [
    state === "interrupted" && h("p.problem", {}, `The ${kind} was cut off. Start it again, and it goes on from there.`),
    state === "finished" && problems.length === 0 && kind === "split" && h("p", {}, "The split has finished."),
    notices.map((text) => h("p.muted", {}, text)),
    problems.map((text) => h("p.problem", {}, sentence(text))),
  ];
}

/** @param {Publication} publication */
function publication({ remote, current, url, text }) {
  const isLink = url !== null && /^https?:\/\//.test(url);
  return [
    remote !== null && (current ? `Pushed to ${remote}. ` : `An earlier version was pushed to ${remote}. `),
    isLink ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : url,
    text !== null && ["It has no pull request. Its text is in ", h("code", {}, text)],
  ];
}

/** @param {string[]} all */
const names = (all) => all.slice(0, MAX_NAMES).join(", ") + (all.length > MAX_NAMES ? ` and ${number(all.length - MAX_NAMES)} more` : "");

/** @type {Record<Piece["verdict"], [tone: string, label: string]>} */
const VERDICTS = {
  none: ["pending", "no verify"],
  pending: ["pending", "not verified"],
  changed: ["stale", "changed, not verified"],
  passed: ["passed", "passed"],
  failed: ["red", "red"],
};

/**
 * @param {Place} place
 * @param {Handover} handover
 */
function pieces(place, { pieces: all, pieces_stale }) {
  const offset = offsetOf(place, "offset");
  const red = all.filter((piece) => piece.verdict === "failed").length;
  return card([count(all.length, "piece"), pieces_stale && tag("stale", "out of date")], pager(place, "offset", PIECES_A_PAGE, all.length),
    pieces_stale && h("p.padded", {}, "The branch has changed since it was split. Split it again, or publish the whole run."),
    red > 0 && h("p.padded", {}, `Verify is red on ${count(red, "piece")} without the others. You can publish the whole run instead.`),
    h("ul.pieces", {}, all.slice(offset, offset + PIECES_A_PAGE).map((piece) =>
      h("li", { key: piece.branch },
        h("p.piece-title", {},
          h("a", { href: changed(place, { piece: piece.branch }), title: "Show its text" }, piece.title),
          piece.known_failures ? excusedBadge() : tag(...VERDICTS[piece.verdict])),
        h("p.facts", {},
          h("span.mono", {}, piece.branch),
          h("span", {}, count(piece.files, "file")),
          piece.owners.length > 0 && h("span", {}, `Owners: ${names(piece.owners)}`)),
        piece.needs.length > 0 && h("p.facts", {}, h("span", {}, "Needs ", h("span.mono", {}, names(piece.needs)))),
        piece.obstacle !== null && h("p.problem", {}, sentence(piece.obstacle)),
        piece.failure !== null && h("details", {}, h("summary", {}, "What verify printed"), h("pre", {}, piece.failure)),
        (piece.published.remote ?? piece.published.url) !== null && h("p.published", {}, publication(piece.published))))));
}
