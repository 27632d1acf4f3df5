// The Plan tab: what a run will do and may spend, and the choice to start, sample or discard it.

import { actionButton } from "./actions.js";
import { get, post } from "./api.js";
import { focusAfterDraw, h } from "./dom.js";
import { UnsavedEdits } from "./edits.js";
import { ask } from "./form.js";
import { count, dollars } from "./format.js";
import { withCode } from "./markdown.js";
import { card, empty, offsetOf, pager } from "./parts.js";
import { toRun } from "./place.js";
import { editPlan, goOn, resume, resumeAndWatch } from "./resume.js";
import { field, settingTerms, term } from "./settings.js";

const TASKS_A_PAGE = 25;
const SAMPLE_SHARDS = "3";

/** This grows with each answer that lacks its counts, so that the view is loaded again until they come. */
let uncountedAnswers = 0;

/** @type {(place: Place, run: Overview) => string} */
export const planVersion = (_, run) => [run.status, run.plan.state, run.counts.done, run.learnt.length, uncountedAnswers,
  ...Object.entries(run.kinds).filter(([kind]) => /^(plan|run|approval|task\.sharded)/.test(kind))].join(" ");

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function planView(place, run) {
  /** @type {PlanAnswer} */
  const answer = await get(`runs/${run.run}/plan`, { offset: offsetOf(place, "offset"), limit: TASKS_A_PAGE });
  if (answer.counting) uncountedAnswers++;
  const { plan, settings } = answer;
  const budget = card("Budget and models", null, h("dl.terms.padded", {}, settingTerms(settings)));
  if (!plan) {
    const working = run.status === "running";
    const transcript = run.kinds["agent.assigned"] &&
      h("a", { href: toRun(run.run, "agents", { agent: "planner" }) }, "See the planner's transcript.");
    return [card("Plan", null, empty(working ? "The planner is at work. " : "This run has no plan. ", transcript || null)), budget];
  }
  return [
    decision(run, answer, plan),
    h(UnsavedEdits, { run }),
    plan.warnings.map((text) => h("p.reason.plan-warning", { "data-status": "paused" }, `Warning: ${text}`)),
    trial(run, plan),
    h("div.plan-columns", {}, card("Plan", plan.by === "planner" ? "by the planner" : "by you", rules(plan, settings)), budget),
    card(count(answer.tasks, "task"), pager(place, "offset", TASKS_A_PAGE, answer.tasks),
      plan.tasks.map((each) => task(run, plan, each, answer.counting))),
  ];
}

/**
 * @param {Overview} run
 * @param {PlanAnswer} answer
 * @param {Plan} plan
 */
function decision(run, answer, plan) {
  /** @type {(title: string, text: Child, ...buttons: Child[]) => Child} */
  const panel = (title, text, ...buttons) =>
    h("section.card.padded.decision", { key: title }, h("h2", {}, title), h("p", {}, text), h("div.buttons", {}, buttons));
  /** @type {(text: string) => Child} */
  const discardButton = (text) => h("button", { type: "button", onclick: () => discard(run, text) }, "Discard");
  if (run.status === "planned") {
    const asks = answer.settings.approve === "never"
      ? " This run approves nothing, so take out what is marked, or edit the plan to make its commands yours."
      : " You will be asked to approve what is marked before any of it runs.";
    const sharded = answer.tasks > plan.tasks.length || plan.tasks.some((each) => each.each);
    return panel("Start this plan?", [summary(answer, plan), plan.needs_approval.length > 0 && asks],
      actionButton("button.primary", `start ${run.run}`, "Start", () => resumeAndWatch(run)),
      sharded && h("button", { type: "button", onclick: () => sample(run) }, "Sample…"),
      actionButton("button", `edit ${run.run}`, "Edit the plan", () => editPlan(run)),
      discardButton("Nothing of it runs. The plan stays here to be read."));
  }
  if (run.status === "paused" && run.estimate) {
    const { shards, tokens, cost_usd: cost } = run.estimate;
    const price = cost === null ? "an unknown price" : dollars(cost);
    return panel("Go on after the sample?",
      ["The rest is ", h("b", {}, count(shards, "shard")),
        tokens > 0 ? [", at about ", h("b", {}, count(tokens, "token")), " and ", h("b", {}, price)]
        : shards > 0 && [". Going by the sample, it ", h("b", {}, "needs no model")],
        ". ", h("a", { href: toRun(run.run, "changes") }, "See the sample's changes.")],
      actionButton("button.primary", `go on ${run.run}`, "Go on", () => goOn(run)),
      discardButton("The rest does not run. The sample's changes stay on the run's branch."));
  }
  return run.status === "cancelled" && answer.plan_only &&
    panel("This plan was discarded", "You can bring it back. That starts nothing.",
      actionButton("button", `restore ${run.run}`, "Restore", () => resume(run, { retry: true, plan_only: true })));
}

/**
 * Says what a start sets going.
 * @param {PlanAnswer} answer
 * @param {Plan} plan
 */
function summary({ tasks, counting }, { totals }) {
  const { files, shards, uncounted, need_model: need, may_need_model: mayNeed } = totals;
  return [
    "It starts ", h("b", {}, count(tasks, "task")),
    shards > 0 && [", with ", h("b", {}, count(files, "file")), " in ", h("b", {}, count(shards, "shard"))], ".",
    uncounted > 0 && ` The files of ${count(uncounted, "task")} are ${counting ? "being counted" : "not counted yet"}.`,
    need > 0 && ` A model is needed for ${count(need, "task")}.`,
    mayNeed > 0 && ` In ${count(mayNeed, "task")} a command goes first, and a model takes only what it does not finish.`,
    need + mayNeed === 0 && " No task needs a model.",
  ];
}

/**
 * @param {Overview} run
 * @param {Plan} plan
 */
function trial(run, plan) {
  // The planner hears of one trial only, and of none that follows a person's edit.
  const seen = run.kinds["plan.tried"] === 1 ? "The planner saw this, and kept the plan."
    : "The planner saw the result of the first trial, and settled on this plan.";
  return plan.trial.length > 0 && h("div.trial", {}, card("When the plan was tried", null,
    h("div.padded", {},
      plan.trial.map(({ summary, advice, output }) => [
        h("p", {}, h("b", {}, summary), advice && ` ${advice}`),
        output && h("details", {}, h("summary", {}, "Output"), h("pre.excerpt", { tabindex: 0 }, output)),
      ]),
      plan.trial_seen && !run.kinds["plan.edited"] && h("p", {}, seen))));
}

/** @param {Overview} run */
function sample(run) {
  const shards = h("input", { name: "shards", type: "number", min: 1, required: true, autofocus: true, defaultValue: SAMPLE_SHARDS });
  const hint = "They are spread over each task's files. A task with no shards runs whole. " +
    "The run then pauses with an estimate for the rest.";
  ask("Run a sample", "Run the sample", field("Shards of each task", shards, hint), (value) =>
    resumeAndWatch(run, { options: { sample: value("shards") } }));
}

/**
 * @param {Overview} run
 * @param {string} text
 */
function discard(run, text) {
  ask("Discard this run?", "Discard", h("p", {}, text), async () => {
    await post(`runs/${run.run}/cancel`, {});
    focusAfterDraw(".run h1");
  });
}

/**
 * @param {Plan} plan
 * @param {string} label as in a request for approval
 * @param {string | null | undefined} text
 */
function command(plan, label, text) {
  const asks = plan.needs_approval.some((item) => item.label === label && item.text === text);
  return text ? h("div.command", {}, h("pre", {}, text), asks && approvalMark()) : null;
}

const approvalMark = () => h("span.badge", { "data-status": "waiting" }, "needs approval");

/** @param {string | string[] | undefined} values */
function chips(values) {
  const all = [values ?? []].flat();
  return all.length > 0 && h("div.chips", {}, all.map((value) => h("code", {}, value)));
}

/** @param {string | undefined} text */
const prose = (text) => text && h("p.prose", {}, text.trim());

/**
 * @param {Plan} plan
 * @param {Settings} settings
 */
function rules(plan, settings) {
  /** @param {string} label */
  const asked = (label) => plan.needs_approval.filter((item) => item.label === label).map((item) => command(plan, label, item.text));
  const verify = settings.verify.map((each) => command(plan, "verify", each));
  return h("dl.terms.padded", {},
    term("Goal", prose(plan.goal)),
    term("Guide", prose(plan.guide)),
    term("Assumptions", plan.assumptions.length > 0 &&
      h("ul.assumptions", {}, plan.assumptions.map((text) => h("li", {}, withCode(text))))),
    term("Params", chips(Object.entries(plan.params ?? {}).map(([name, value]) => `${name}=${value}`))),
    term("Setup", plan.setup && [command(plan, "setup", plan.setup.run),
      plan.setup.when.length > 0 && h("small", {}, `It runs again when ${plan.setup.when.join(", ")} changes.`)]),
    term("Copy", plan.copy.map((path) => command(plan, "copy", path))),
    term("Verify", verify.length ? [verify, plan.keep_green && h("small", {}, "It must pass before each change lands.")] : "None."),
    term("Protect", chips(plan.protect)),
    term("Allow", plan.allow.map((allowance) => command(plan, "allow", allowance))),
    term("Network", asked("network")),
    term("May change a script of verify", asked("change a script of verify")),
    term("First", plan.keep_changes && "The planner's own changes land before any task starts."));
}

/**
 * @param {Overview} run
 * @param {Plan} plan
 * @param {PlanTask} task
 * @param {boolean} counting
 */
function task(run, plan, task, counting) {
  /** @type {(key: string, text: string | undefined) => Child} */
  const own = (key, text) => command(plan, `${key} of ${task.id}`, text);
  const { glob, grep, from, order, ...split } = task.each ?? {};
  /** @param {object} values */
  const pairs = (values) => chips(Object.entries(values).map(([key, value]) => `${key}: ${value}`));
  const name = run.plan.state === "accepted" ? h("a", { href: toRun(run.run, "agents", { agent: task.id }) }, task.id) : task.id;
  return h("article.plan-task", { key: task.id },
    h("header", {}, h("h3.mono", {}, name), task.title && h("span", {}, task.title), h("span.counts", {}, counts(task, counting))),
    task.ran && earlierVersion(run, task.id, task.ran),
    h("dl.terms", {},
      term("Kind", task.kind === "investigate" && "It only reads."),
      term("Needs", chips(task.needs)),
      term("Files", chips(glob)),
      term("That match", chips(grep)),
      term("Listed by", own("each.from", from)),
      term("Ordered by", own("each.order", order)),
      term("Split", pairs(split)),
      term("Run", own("run", task.run)),
      term("Prompt", prose(task.prompt)),
      term("Check", own("check", task.check)),
      term("Scope", chips(task.scope) || (task.kind !== "investigate" && (task.each ? "Each shard's own files." : "Any file."))),
      term("Reads", chips(task.read)),
      term("Limits", pairs(task.limits ?? {})),
      term("Model", command(plan, "model", task.model)),
      term("Role", task.role),
      term("Learn", task.learn && !task.learnt && "Agents do the first shards, and a command is learnt from them for the rest."),
      term("Learnt", task.learnt && [
        h("div.command", {}, h("pre", {}, task.learnt.run)),
        h("small", {}, `It finished ${count(task.learnt.shards, "shard")} alone. ${count(task.learnt.files_by_command, "file")} ` +
          `needed no model, and a model changed ${count(task.learnt.files_by_model, "file")}.`),
      ])));
}

/**
 * @param {Overview} run
 * @param {string} id
 * @param {NonNullable<PlanTask["ran"]>} ran
 */
function earlierVersion(run, id, { shards, yaml }) {
  return h("div.reason.earlier-version", { "data-status": "paused" },
    h("p", {}, `The plan changed this task after ${shards === null ? "it was" : `${count(shards, "shard")} of it had been`} done. ` +
      "The branch holds the result of this earlier version:"),
    h("div.command", {}, h("pre", {}, yaml)),
    h("p", {}, h("a", { href: toRun(run.run, "agents", { agent: id }) }, "Redo the task"), " to run the plan's version, which follows."));
}

/**
 * @param {PlanTask} task
 * @param {boolean} counting
 */
function counts(task, counting) {
  if (task.uncounted) return `Files and shards are ${task.uncounted}`;
  if (task.shards !== null) return `${count(task.files ?? 0, "file")} in ${count(task.shards, "shard")}`;
  if (task.each) return counting ? "Counting its files…" : "Its files could not be counted";
  return "Not split";
}
