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

/**
 * @param {Run} run
 * @param {string} text
 * @param {string[]} names the tasks and agents that it may name
 * @returns {Child}
 */
export function withTaskLinks(run, text, names) {
  if (names.length === 0) return text;
  return text.split(WORD).map((part) => (names.includes(part) ? agentLink(run, part) : part));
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
