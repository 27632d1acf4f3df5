// The SQL console. A query runs only when a person sends it, so none is ever taken from the address.

import { get, messageOf, post } from "./api.js";
import { submitOnControlEnter } from "./dialog.js";
import { byId, h, update } from "./dom.js";
import { count } from "./format.js";
import { card, empty, table } from "./parts.js";

const MAX_CELLS = 10_000;
const MAX_CELL_CHARACTERS = 2000;

let query = "select id, status, steps, input_tokens, report\nfrom tasks where run = current_run()";
let latest = 0;

export async function sqlView() {
  /** @type {{schema: string}} */
  const { schema } = await get("sql");
  const [tables = "", examples = ""] = schema.split("\nExamples:\n");
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    run(editor().value);
  };
  return [
    h("h1", {}, "SQL"),
    h("form.card.console", { onsubmit, onkeydown: submitOnControlEnter },
      h("textarea.mono", { id: "query", rows: 5, required: true, spellcheck: "false", "aria-label": "Query" }, query),
      h("div.buttons", {},
        h("button.primary", {}, "Run query"),
        [...examples.matchAll(/-- (.+)\n\s*(.+)/g)].map(([, label, example = ""]) =>
          h("button.small", { type: "button", onclick: () => run((editor().value = example)) }, label)))),
    h("div", { id: "rows", "aria-live": "polite" }),
    card("Tables", null, h("pre.padded", {}, tables.trim())),
  ];
}

function editor() {
  return /** @type {HTMLTextAreaElement} */ (byId("query"));
}

/** @param {string} text */
async function run(text) {
  const turn = ++latest;
  const output = byId("rows");
  query = text;
  update(output, empty("Running…"));
  const content = await post("sql", { query }).then(rows, (error) => h("p.problem", {}, messageOf(error)));
  if (turn === latest) update(output, content);
}

/** @param {Rows} answer */
function rows(answer) {
  const shown = answer.rows.slice(0, Math.floor(MAX_CELLS / answer.columns.length));
  const cut = answer.more || shown.length < answer.rows.length;
  const heads = answer.columns.map((name, column) => (typeof shown[0]?.[column] === "number" ? "#" : " ") + name);
  /** @param {string | number | null} value */
  const cell = (value) => {
    if (value === null) return h("span.muted", {}, "NULL");
    return String(value).length > MAX_CELL_CHARACTERS ? `${String(value).slice(0, MAX_CELL_CHARACTERS)}…` : value;
  };
  return card(count(shown.length, "row"), cut && "There are more. Narrow the query, or page with limit and offset.",
    answer.warnings.map((warning) => h("p.problem", {}, warning)),
    table("rows", heads, shown.map((row) => row.map(cell))));
}
