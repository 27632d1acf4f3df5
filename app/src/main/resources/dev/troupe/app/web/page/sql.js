// The SQL console. A query runs only when a person sends it, so none is ever taken from the address.

import { get, messageOf, post } from "./api.js";
import { submitOnControlEnter } from "./dialog.js";
import { h, useDraft, useRef, useState } from "./dom.js";
import { count, day } from "./format.js";
import { card, empty, table } from "./parts.js";
import { changed } from "./place.js";

const MAX_CELLS = 10_000;
const MAX_CELL_CHARACTERS = 2000;

const MAX_RUNS = 50;
const CURRENT_RUN = "current_run()";
const FIRST_QUERY = `select id, status, steps, input_tokens, report\nfrom tasks where run = ${CURRENT_RUN}`;

/** @typedef {{label: string, query: string}} Example */

/** @param {Place} place its parameter `run` names the run that the examples are about */
export async function sqlView(place) {
  /** @type {[{schema: string}, Run[]]} */
  const [{ schema }, runs] = await Promise.all([get("sql"), get("runs", { limit: MAX_RUNS })]);
  const named = place.params.run;
  if (named && !runs.some((each) => each.run === named)) runs.push(await get(`runs/${encodeURIComponent(named)}/overview`));
  const chosen = named ? runs.find((each) => each.run === named) ?? runs.at(-1) : runs[0];
  const [tables = "", text = ""] = schema.split("\nExamples:\n");
  const examples = [...text.matchAll(/-- (.+)\n\s*(.+)/g)].map(([, label = "", query = ""]) => ({ label, query }));
  return [
    h("h1", {}, "SQL"),
    h(Console, { place, examples, runs, chosen: chosen?.run }),
    card("Tables", null, h("pre.padded", {}, tables.trim())),
  ];
}

/** @param {{place: Place, examples: Example[], runs: Run[], chosen: string | undefined}} props */
function Console({ place, examples, runs, chosen }) {
  /** @param {string} query */
  const aboutChosen = (query) => (chosen ? query.replaceAll(CURRENT_RUN, `'${chosen}'`) : query);
  const [draft, setDraft] = useDraft("sql", aboutChosen(FIRST_QUERY));
  const [output, setOutput] = useState(/** @type {Child} */ (null));
  const latest = useRef(0);
  /** @param {string} query */
  const send = async (query) => {
    const turn = ++latest.current;
    setOutput(empty("Running…"));
    const content = await post("sql", { query }).then(rows, (error) => h("p.problem", {}, messageOf(error)));
    if (turn === latest.current) setOutput(content);
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send(draft);
  };
  /** @param {boolean} ofOneRun */
  const buttons = (ofOneRun) =>
    examples.filter(({ query }) => query.includes(CURRENT_RUN) === ofOneRun).map(({ label, query }) => {
      const onclick = () => {
        setDraft(aboutChosen(query));
        send(aboutChosen(query));
      };
      return h("button.small", { type: "button", onclick }, label);
    });
  return [
    h("form.card.console", { onsubmit, onkeydown: submitOnControlEnter },
      h("textarea.mono", {
        id: "query", rows: 5, required: true, spellcheck: false, "aria-label": "Query",
        value: draft, oninput: (event) => setDraft(event.target.value),
      }),
      h("div.buttons", {},
        h("button.primary", {}, "Run query"),
        runs[0] && draft.toLowerCase().includes(CURRENT_RUN) && h("small", {}, `${CURRENT_RUN} is the newest run, ${runs[0].run}.`)),
      chosen && h("div.buttons.examples", {},
        h("label.muted", {}, "Examples about the run",
          h("select", { value: chosen, onchange: (event) => (location.hash = changed(place, { run: event.target.value })) },
            runs.map((each) => h("option", { value: each.run }, `${each.run} · ${day(each.started)} · ${each.goal.slice(0, 60)}`)))),
        buttons(true)),
      h("div.buttons.examples", {}, h("span.muted", {}, "Examples about all runs"), buttons(false))),
    h("div", { id: "rows", "aria-live": "polite" }, output),
  ];
}

/** @param {Rows} answer */
function rows(answer) {
  const shown = answer.rows.slice(0, Math.floor(MAX_CELLS / answer.columns.length));
  const cut = answer.more || shown.length < answer.rows.length;
  const heads = answer.columns.map((name, column) => (shown.some((row) => typeof row[column] === "number") ? "#" : " ") + name);
  /** @param {string | number | null} value */
  const cell = (value) => {
    if (value === null) return h("span.muted", {}, "NULL");
    return String(value).length > MAX_CELL_CHARACTERS ? `${String(value).slice(0, MAX_CELL_CHARACTERS)}…` : value;
  };
  return card(count(shown.length, "row"), cut && "There are more. Narrow the query, or page with limit and offset.",
    answer.warnings.map((warning) => h("p.problem", {}, warning)),
    table("rows", heads, shown.map((row) => row.map(cell))));
}
