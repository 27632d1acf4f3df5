// The whole output of setup, verify and each task's commands, as troupe logs prints it.

import { get } from "./api.js";
import { h } from "./dom.js";
import { FollowBox } from "./follow.js";
import { number } from "./format.js";
import { agentLink, badge, card, empty, filters, offsetOf, pageLink, pager, searchField } from "./parts.js";
import { changed } from "./place.js";

const TASKS_A_PAGE = 50;
const OF_RUN = "Setup and verify";

/**
 * @param {Place} place
 * @param {Overview} run
 */
export async function outputView(place, run) {
  const { task, search, page } = place.params;
  /** @type {[{total: number, tasks: string[]}, Output]} */
  const [list, output] = await Promise.all([
    get(`runs/${run.run}/outputs`, { search, offset: offsetOf(place, "offset"), limit: TASKS_A_PAGE }),
    get(`runs/${run.run}/output`, { task, page }),
  ]);
  /** @param {string | null} id */
  const item = (id) =>
    h("a", { key: id ?? "", href: changed(place, { task: id, page: null }), "aria-current": id === output.task && "true" },
      h(id === null ? "span" : "span.mono", {}, id ?? OF_RUN),
      run.commands.some((running) => running.task === id) && h("small", {}, "running"));
  return h("div.split", {},
    h("section.card.picker", {},
      filters(place, ["offset"], searchField(place, "search", "Find a task")),
      h("nav.list", { "aria-label": "Outputs" }, [null, ...list.tasks].map(item)),
      pager(place, "offset", TASKS_A_PAGE, list.total)),
    card([output.task === null ? OF_RUN : agentLink(run, output.task), output.running && badge("running")],
      pages(place, output),
      output.pages === 0
        ? empty(output.task === null ? "Neither setup nor verify has output. Choose a task." : "No output of this task is stored.")
        : h("div", { "data-target": page === undefined }, h(FollowBox, {
          key: output.task ?? "",
          label: "Output",
          follows: page === undefined,
          position: output.page,
          stay: changed(place, { page: output.page }),
          follow: output.running && output.page === output.pages && changed(place, { page: null }),
          content: h("pre.log", {}, output.text),
        }))));
}

/**
 * @param {Place} place
 * @param {Output} output
 */
function pages(place, { page, pages: count, running }) {
  const held = place.params.page !== undefined;
  return (count > 1 || (held && running)) && h("nav.pager", { "aria-label": "Pages of output" },
    pageLink("First page", "«", page > 1 && changed(place, { page: 1 })),
    pageLink("Previous page", "‹", page > 1 && changed(place, { page: page - 1 })),
    h("span", {}, `Page ${number(page)} of ${number(count)}`),
    pageLink("Next page", "›", page < count && changed(place, { page: page + 1 })),
    pageLink(running ? "Follow" : "The end", running ? "Follow" : "»", held && changed(place, { page: null })));
}
