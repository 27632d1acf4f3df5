// The Changes tab: a run's changes by pattern or by file, and the work that is not on its branch.

import { get, unlessMissing } from "./api.js";
import { h } from "./dom.js";
import { count, fileName, number } from "./format.js";
import { badge, card, choiceField, empty, filters, offsetOf, pager, searchField } from "./parts.js";
import { focusPatch, patchCard, toFile } from "./patch.js";
import { patternsCard } from "./patterns.js";
import { changed, toRun } from "./place.js";
import { reworkButtons } from "./rework.js";

const FILES_A_PAGE = 100;
const WORK_A_PAGE = 50;
const MAX_FINDINGS = 50;

/** A change of more files than this opens by pattern. */
const MAX_FILES_TO_READ = 20;

/** The parameters that mean nothing in another list of files. */
const FORGOTTEN = { offset: null, path: null, line: null, at: null, pattern: null };

/** Whether the server last gave changes that are older than the run, as it does for a while if they are slow to read. */
let behind = false;

/**
 * @param {Place} _
 * @param {Overview} run
 */
export const changesVersion = (_, run) => `${run.seq} ${run.status} ${behind && Date.now()}`;

/**
 * @param {Place} place
 * @param {Overview} run
 * @returns {Promise<Child>}
 */
export async function changesView(place, run) {
  const { agent, task, by, undone, search, pattern, path, view } = place.params;
  const api = `runs/${run.run}`;
  /** @type {Unlanded} */
  const unlanded = await get(`${api}/unlanded`, { offset: view === "unlanded" ? offsetOf(place, "offset") : 0, limit: WORK_A_PAGE });
  if (view === "unlanded") return [views(place, view, unlanded.total), unlandedCard(place, run, unlanded)];

  const filter = { agent: task ? null : agent, task, by, undone, search };
  /** @type {(path: string) => Promise<FilePatch>} */
  const patchOf = (path) => get(`${api}/diff`, { ...filter, pattern, path });
  /** @type {(more: Params) => Promise<ChangedFiles>} */
  const filesOf = (more) => get(`${api}/changes`, { ...filter, pattern, limit: FILES_A_PAGE, ...more });
  // A redo or a drop can take a pattern or a file away at any time, even between two of these requests.
  if (pattern && !(await unlessMissing(filesOf({ limit: 1 })))) {
    return [h("p.reason", { "data-status": "paused" }, "That pattern is not among the changes now."),
      await changesView({ ...place, params: { ...place.params, pattern: "", path: "", offset: "", view: "patterns" } }, run)];
  }
  const chosen = path ? await unlessMissing(patchOf(path)) : null;
  // A path that is no changed file, such as a folder, filters the list instead.
  if (path && !chosen) return changesView({ ...place, params: { ...place.params, search: path, path: "" } }, run);

  const index = chosen?.index ?? 0;
  const offset = place.params.offset ? offsetOf(place, "offset") : index - (index % FILES_A_PAGE);
  const page = await filesOf({ offset });
  behind = !page.current;
  const byPattern = !path && !pattern && (view ? view === "patterns" : page.total > MAX_FILES_TO_READ);
  const file = byPattern ? null : chosen ?? (page.files[0] ? await unlessMissing(patchOf(page.files[0].path)) : null);
  behind ||= !byPattern && !file && page.files.length > 0;
  // The links name the view, so that one which names no file does not lead back to the patterns.
  const here = { ...place, params: { ...place.params, view: byPattern ? "patterns" : "files" } };
  return [
    views(place, here.params.view, unlanded.total),
    h("section.card.selection", {}, filterForm(byPattern ? place : here, page), selection(place, run, page, unlanded)),
    !agent && !task && findingsCard(run),
    page.total === 0 && !file ? nothing(place, run, unlanded)
    : byPattern ? await patternsCard(here, run, filter)
    : h("div.split.wide", {}, fileList(here, run, page, offset, file), file && patchCard(here, run, file, page.on_branch)),
  ];
}

/**
 * @param {Place} place
 * @param {string} shown
 * @param {number} unlanded
 */
function views(place, shown, unlanded) {
  const { agent, task, by, undone, search } = place.params;
  /** @type {(view: string, ...label: Child[]) => Child} */
  const link = (view, ...label) => h("a", {
    href: toRun(place.run, "changes", view === "unlanded" ? { view } : { agent, task, by, undone, search, view }),
    "aria-current": view === shown && "true",
  }, label);
  return h("nav.switch.views", { "aria-label": "Views of the changes" },
    link("patterns", "By pattern"), link("files", "By file"), link("unlanded", "Not on the branch ", h("small", {}, number(unlanded))));
}

/**
 * @param {Place} place
 * @param {ChangedFiles} page
 */
function filterForm(place, page) {
  const { agent, task = agent, undone } = place.params;
  const tasks = [...new Set([...page.tasks, ...(task ? [task] : [])])];
  // An agent shows as the chosen task, and stays an agent until another task is chosen.
  const name = agent && !place.params.task ? "agent" : "task";
  return filters(place, Object.keys(FORGOTTEN),
    searchField(place, "search", "Filter by path"),
    !undone && choiceField(place, name, "All tasks", tasks.map((id) => [id, id])),
    !undone && page.on_branch !== null &&
      choiceField(place, "by", "Models and commands", [["model", "By a model"], ["command", "By a command"]]));
}

/**
 * Says whose changes are shown, and whether the branch holds them.
 * @param {Place} place
 * @param {Overview} run
 * @param {ChangedFiles} page
 * @param {Unlanded} unlanded
 */
function selection(place, run, page, unlanded) {
  const { agent, task = agent, undone, pattern } = place.params;
  const work = unlanded.work.find((each) => each.task === task && String(each.undone ?? "") === (undone ?? ""));
  return [
    h("div.facts", {},
      h("b", {}, count(page.total, "file")),
      task && h("span", {}, "changed by ", h("a.mono", { href: toRun(run.run, "agents", { agent: task }) }, task)),
      pattern && h("span", {}, "with one pattern"),
      pattern && h("a", { href: changed(place, { ...FORGOTTEN, view: "patterns" }) }, "All patterns"),
      task && h("a", { href: toRun(run.run, "changes") }, "All changes"),
      task && (page.on_branch || work) && h("span.buttons", {}, reworkButtons(run, task, work?.status)),
      !page.current && h("span", {}, "More has landed since, and will show shortly.")),
    page.on_branch === false && page.total > 0 && h("p.unlanded", { role: "note" },
      h("b", {}, "Not on the branch. "), undone ? "This work landed and was then taken off. " : "This work has not landed. ",
      work && [badge(work.status), " ", work.reason]),
    page.on_branch === null && page.total > 0 && h("p.unlanded", { role: "note" },
      h("b", {}, "This is an agent's own work, not a task's. "), "The branch holds it only if a task took it over and landed."),
  ];
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Unlanded} unlanded
 */
function nothing(place, run, unlanded) {
  const { agent, task = agent, by, search } = place.params;
  if (run.status === "running" && (task || by || search)) return empty("No such change is on the branch now. It shows here once it lands.");
  if (by || search) return empty("No changed file matches.");
  if (task) return empty(`${task} has changed nothing.`);
  return empty("Nothing has landed on the branch. ",
    unlanded.total > 0 && h("a", { href: toRun(place.run, "changes", { view: "unlanded" }) }, "See the work that is not on it."));
}

/** @param {Overview} run */
function findingsCard(run) {
  const findings = run.review?.findings ?? [];
  return findings.length > 0 && h("details.card.findings", { open: findings.length <= 5 },
    h("summary", {}, `The review has ${count(findings.length, "finding")}`),
    findings.slice(0, MAX_FINDINGS).map(({ path, line, text }) =>
      h("p", {}, h("a.mono", { href: toRun(run.run, "changes", { path, at: line }), onclick: focusPatch },
        fileName(line === null ? path : `${path}:${line}`)), ` ${text}`)),
    findings.length > MAX_FINDINGS && h("p.muted", {}, "The others show at their files."));
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {ChangedFiles} page
 * @param {number} offset
 * @param {FilePatch | null} chosen
 */
function fileList(place, run, page, offset, chosen) {
  const found = new Set(page.on_branch ? run.review?.findings.map((finding) => finding.path) : []);
  const unchosen = { ...place, params: { ...place.params, path: "", line: "", at: "", offset: String(offset) } };
  return h("section.card.picker", {},
    h("nav.list.files", { "aria-label": "Files" },
      page.files.map((file) => {
        const current = file.path === chosen?.path;
        const link = { key: file.path, href: toFile(place, file.path), title: file.path, onclick: focusPatch };
        return h("a", { ...link, "aria-current": current && "true", ref: current && reveal },
          h("b.change", { "data-change": file.change, title: file.change }, file.change.charAt(0).toUpperCase()),
          h("span.mono.path", {}, h("bdi", {}, fileName(file.path))),
          found.has(file.path) && h("span.badge", { "data-status": "limit" }, "finding"),
          h("small", {}, authorsOf(file)));
      })),
    pager(unchosen, "offset", FILES_A_PAGE, page.total));
}

/**
 * Scrolls the list, and not the page, to the chosen file.
 * @param {HTMLElement | null} link
 */
function reveal(link) {
  const list = link?.parentElement;
  if (!link || !list) return;
  list.scrollTop = Math.max(link.offsetTop + link.offsetHeight - list.clientHeight, Math.min(list.scrollTop, link.offsetTop));
}

/** @param {ChangedFile} file */
function authorsOf(file) {
  const writers = [...new Set(file.authors.flatMap((author) => author.by ?? []))].join(" and ");
  const names = file.authors.map((author) => author.task ?? "no task").join(", ");
  const tasks = file.author_count > 2 ? `${number(file.author_count)} tasks` : names;
  return [tasks, writers].filter(Boolean).join(" · ");
}

/**
 * @param {Place} place
 * @param {Overview} run
 * @param {Unlanded} unlanded
 */
function unlandedCard(place, run, unlanded) {
  return card("Work that is not on the branch", pager(place, "offset", WORK_A_PAGE, unlanded.total),
    unlanded.work.map(({ task, status, reason, undone }) =>
      h("div.work", { key: `${task} ${undone}` },
        h("a.mono", { href: toRun(run.run, "changes", undone === null ? { agent: task } : { task, undone }), onclick: focusPatch }, task),
        badge(status),
        h("span.muted", {}, reason))),
    unlanded.total === 0 && empty("No task has left changes behind."));
}
