// Why verify is red, and why tasks did not finish. The server words each explanation, as it does for the terminal.

import { h, useLayoutEffect, useRef } from "./dom.js";
import { count, number } from "./format.js";
import { outputLink, withOutputLinks, withTaskLinks } from "./links.js";
import { markdown } from "./markdown.js";
import { agentLink, badge, card, pager } from "./parts.js";
import { toRun } from "./place.js";

export const FAILURES_A_PAGE = 5;

/**
 * @param {Overview} run
 * @param {VerifyFailure} verify
 */
export function verifyFailure(run, verify) {
  return card(["Verify", badge("red")], outputLink(run, null, "a.button.small", "Whole output"),
    h("div.padded.failure", {},
      verify.commands.map((failed) => command(run, failed, [])),
      run.tests && tests(run.tests, verify.messages),
      verify.repairs.length > 0 && h("b", {}, "Repairs that were tried"),
      verify.repairs.map((repair) => h("div.repair", { key: repair.task },
        h("p.facts", {}, agentLink(run, repair.task), repair.status !== "done" && badge(repair.status),
          repair.changed_files > 0
            ? h("a", { href: toRun(run.run, "changes", { agent: repair.task }) }, `${count(repair.changed_files, "file")} changed`)
            : h("span", {}, "landed no change")),
        repair.report !== "" && report(verify.report_label, repair.report)))));
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Failures} failures
 */
export function unfinishedTasks(place, run, failures) {
  return failures.total > 0 &&
    card(`${count(failures.total, "task")} did not finish`, pager(place, "failure", FAILURES_A_PAGE, failures.total),
      failures.tasks.map((failure) => h("article.padded.failure", { key: failure.task },
        h("p.facts", {}, h("b", {}, agentLink(run, failure.task)), badge(failure.status),
          failure.files && h("span.mono", {}, failure.files)),
        explanation(run, failure))));
}

/**
 * @param {Run} run
 * @param {TaskFailure} failure
 */
export function explanation(run, failure) {
  const { task, names } = failure;
  return [
    h("p.prose", {}, withTaskLinks(run, failure.reason, names)),
    failure.command && command(run, failure.command, names),
    failure.report !== null && report(failure.report_label, failure.report),
    failure.advice !== null && h("p.advice", {}, h("b", {}, "What to do: "), failure.advice),
    (failure.changed_files > 0 || failure.command) && h("div.buttons", {},
      failure.changed_files > 0 && h("a.button.small", { href: toRun(run.run, "changes", { agent: task }) },
        `Partial work: ${count(failure.changed_files, "file")}, not landed`),
      failure.command && outputLink(run, failure.command.log, "a.button.small", "Whole output")),
  ];
}

/** @type {(label: string, text: string) => Child} */
const report = (label, text) => h("blockquote.report", {}, h("small", {}, label), markdown(text));

/**
 * @param {Run} run
 * @param {CommandFailure} failed
 * @param {string[]} names
 */
function command(run, failed, names) {
  return h("div.evidence", {},
    h("b", {}, withTaskLinks(run, failed.heading, names)),
    failed.command !== null && h("pre.script", { tabindex: 0 }, failed.command.trim()),
    failed.line !== null && h("p.mono.line", {}, failed.line),
    failed.output === ""
      ? h("p.muted", {}, "It printed nothing.")
      : h(Excerpt, { text: failed.output, content: withOutputLinks(run, failed.output, failed.log) }));
}

/**
 * Output opens at its end, where a command says what failed.
 * @param {{text: string, content: Child}} props
 */
function Excerpt({ text, content }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (ref.current) ref.current.scrollTop = ref.current.scrollHeight;
  }, [text]);
  return h("pre.excerpt", { ref, tabindex: 0, role: "region", "aria-label": "Output" }, content);
}

/**
 * @param {Tests} compared
 * @param {Record<string, string>} [messages] those of the new failures
 */
export function tests(compared, messages = {}) {
  /** @param {TestCounts} counts */
  const tally = (counts) => `${number(counts.passed)} passed, ${number(counts.failed)} failed, ${number(counts.skipped)} skipped`;
  const said = new Map(Object.entries(messages));
  /** @type {(label: string, names: string[]) => Child} */
  const list = (label, names) => names.length > 0 && h("div.evidence", {},
    h("b", {}, label),
    h("ul.names", { tabindex: 0, "aria-label": label },
      names.map((name) => h("li", {}, h("code", {}, name), said.has(name) && h("span.muted", {}, ` ${said.get(name)}`)))));
  return [
    h("p.tests", {}, h("b", {}, "Tests: "), tally(compared.result), h("span.muted", {}, ` (on the base ${tally(compared.base)})`)),
    list("New failures", compared.new_failures),
    list("Gone or skipped", compared.lost),
    list("Failed on the base too", compared.known_failures),
  ];
}
