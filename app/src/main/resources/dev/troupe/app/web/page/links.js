// Turns the names in the server's sentences, and the notices in cut output, into links.

import { h } from "./dom.js";
import { agentLink } from "./parts.js";
import { toRun } from "./place.js";

/** A path or a flag is one word, as it is when the server looks for names. */
const WORD = /([\w./-]*\w)/;

/** Cut output names a file that only an agent's tools can open, or the command that prints it in a terminal. */
const POINTER = new RegExp(
  "((?:All of it|More of its start and end) is in /troupe/output/\\w+\\.txt, which the read and grep tools can open\\."
  + "|Read it with: troupe logs \\w+(?: [\\w./-]+)?(?= …\\]))");

/** A name that could be a word of the sentence counts only in quotes, as the text's label, or where the server lists tasks. */
const PLAIN_WORD = /^[a-z]+$/i;
const BEFORE_NAME = /(?:did not finish|[Tt]asks?): (?:[\w./-]+, )*$|It (?:needs|comes after) $|troupe \w+ \w+ $/;

/**
 * The server's advice names flags, where the page has a control.
 * @type {[RegExp, string][]}
 */
const FLAG_ADVICE = [
  [/Raise it with --max-\w+\./, "You can raise it when you resume."],
  [/Resume with --retry and a higher --agent-\w+\./, "Retry with a higher limit."],
  [/To accept that, use resume(?: --allow [\w-]+)+\./, "You can accept the tests as they are."],
  [/--allow known-failures excuses/, "Accepting known failures excuses"],
];

/** @param {string} text */
export const withoutFlags = (text) => FLAG_ADVICE.reduce((reworded, [advice, words]) => reworded.replace(advice, words), text);

/**
 * @param {string} name
 * @param {string} before the text before it
 * @param {string} after the text after it
 */
function isCertain(name, before, after) {
  if (!PLAIN_WORD.test(name) || (before.endsWith("'") && after.startsWith("'")) || (before === "" && after.startsWith(": "))) return true;
  return BEFORE_NAME.test(before) && /^(?:[,.]|$| and \d)/.test(after);
}

/**
 * @param {Run & {mode?: string}} run
 * @param {string} text
 * @param {string[]} names the tasks and agents that it may name
 * @returns {Child}
 */
export function withTaskLinks(run, text, names) {
  // Only a terminal can carry on a chat.
  const parts = (run.mode === "chat" ? text : withoutFlags(text)).split(WORD);
  return parts.map((part, index) =>
    names.includes(part) && isCertain(part, parts.slice(0, index).join(""), parts.slice(index + 1).join("")) ? agentLink(run, part) : part);
}

/**
 * @param {Run} run
 * @param {string} text
 * @param {string | null} task null for setup and verify
 * @returns {Child}
 */
export function withOutputLinks(run, text, task) {
  return text.split(POINTER).map((part, index) => (index % 2 ? outputLink(run, task, "a", "See the whole output.") : part));
}

/**
 * @param {Run} run
 * @param {string | null} task null for setup and verify
 * @param {string} tag
 * @param {string} label
 */
export const outputLink = (run, task, tag, label) => h(tag, { href: toRun(run.run, "output", { task }) }, label);
