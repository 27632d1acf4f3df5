// The dialogs that split a run and publish it.

import { get, messageOf, post } from "./api.js";
import { toast } from "./dialog.js";
import { h, useState } from "./dom.js";
import { ask } from "./form.js";
import { count } from "./format.js";
import { toRun } from "./place.js";

/** @param {Event} event */
const valueOf = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/**
 * A dialog shows the run as it is when the dialog opens. Its job is then followed on the Pull request tab.
 * @param {(run: Run, handover: Handover) => void} open
 * @returns {(run: Run) => Promise<void>}
 */
const withHandover = (open) => async (run) => {
  try {
    const handover = await get(`runs/${run.run}/handover`);
    // A double click asks twice.
    if (!document.querySelector("dialog[open]")) open(run, handover);
  } catch (error) {
    toast(messageOf(error));
  }
};

/**
 * @param {Run} run
 * @param {"split" | "publish"} job
 * @param {object} options
 */
async function start(run, job, options) {
  await post(`runs/${run.run}/${job}`, options);
  jobs.started++;
  location.hash = toRun(run.run, "pull-request");
}

/** How many jobs this page has started, so that the tab loads itself again after each. */
export const jobs = { started: 0 };

export const split = withHandover((run, { codeowners, pieces }) => {
  /** @type {(value: string, label: string, chosen: boolean, disabled: boolean) => Child} */
  const choice = (value, label, chosen, disabled) =>
    h("label", {}, h("input", { type: "radio", name: "by", value, defaultChecked: chosen, autofocus: chosen, disabled }), label);
  const fields = [
    h("p", {}, "Each piece gets a local branch and is verified alone, which can take minutes. The run's own branch stays as it is, "
      + "and nothing is pushed.", pieces.length > 0 && " The present pieces are replaced."),
    h("div.choices", { role: "radiogroup", "aria-label": "Split by" },
      choice("owner", "By owner", codeowners, !codeowners), choice("folder", "By top folder", !codeowners, false)),
    !codeowners && h("small", {}, "The run's base has no CODEOWNERS file, so it cannot be split by owner."),
    h("label.labelled", {}, "Most files in a piece (optional)",
      h("input", { type: "number", name: "max", min: 1, max: 1000000 }),
      h("small", {}, "Only a sharded task is cut. Any other task is one piece.")),
  ];
  ask("Split into pieces", "Split", fields, (value) =>
    start(run, "split", { by: value("by"), max_files: value("max") ? Number(value("max")) : undefined }));
});

/** @param {{run: Run, handover: Handover}} props */
function PublishFields({ run, handover: { remotes, pieces, pieces_stale, gh } }) {
  const usable = !pieces_stale && pieces.every((piece) => piece.verdict !== "pending" && piece.obstacle === null);
  const [remote, setRemote] = useState((remotes.find(({ name }) => name === "origin") ?? remotes[0])?.name ?? "");
  const [what, setWhat] = useState(pieces.length > 0 && usable ? "pieces" : "whole");
  const branches = what === "whole" ? [run.branch] : pieces.map((piece) => piece.branch);
  /** @type {(value: string, label: string, disabled: boolean) => Child} */
  const choice = (value, label, disabled) =>
    h("label", {}, h("input", { type: "radio", name: "what", value, checked: what === value, disabled, onchange: () => setWhat(value) }), label);
  return [
    h("p", {}, "This pushes with your own credentials, so others can see the work. ", gh
      ? "Each branch then gets a draft pull request, or has its pull request updated."
      : "GitHub's gh is not installed, so no pull request is opened."),
    h("label.labelled", {}, "Remote",
      h("select", { name: "remote", value: remote, autofocus: true, onchange: (/** @type {Event} */ event) => setRemote(valueOf(event)) },
        remotes.map(({ name }) => h("option", { value: name }, name))),
      remotes.find(({ name }) => name === remote)?.urls.map((url) => h("span.mono.remote-url", {}, url))),
    pieces.length > 0
      ? h("div.choices", { role: "radiogroup", "aria-label": "What to publish" },
        choice("pieces", count(pieces.length, "piece"), !usable), choice("whole", "The whole run", false))
      : h("input", { type: "hidden", name: "what", value: "whole" }),
    !usable && h("small", {}, pieces.some((piece) => piece.obstacle !== null)
      ? "A piece has commits of yours, which the whole run leaves out. The list of pieces says how to keep them."
      : "The pieces are out of date or not all verified. Split again to publish them."),
    h("div.labelled", {}, branches.length === 1 ? "The branch to push" : "The branches to push",
      h("ul.pushed-branches.mono", { tabindex: 0, "aria-label": "Branches to push" }, branches.map((branch) => h("li", {}, branch)))),
    gh && h("label.labelled", {}, "Branch to merge into (optional)",
      h("input.mono", { name: "base", autocomplete: "off", spellcheck: false }),
      h("small", {}, "Without one, it is the branch that you are on if the remote has it, or else the repository's default.")),
  ];
}

export const publish = withHandover((run, handover) =>
  ask("Publish", "Push", h(PublishFields, { run, handover }), (value) =>
    start(run, "publish", { remote: value("remote"), base: value("base").trim() || undefined, whole: value("what") === "whole" })));
