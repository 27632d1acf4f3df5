// The SQL console. A query runs only when a person sends it, so none is ever taken from the address.

import { get, messageOf, post } from "./api.js";
import { submitOnControlEnter } from "./dialog.js";
import { h, useDraft, useRef, useState } from "./dom.js";
import { count } from "./format.js";
import { card, empty, table } from "./parts.js";

const MAX_CELLS = 10_000;
const MAX_CELL_CHARACTERS = 2000;

const FIRST_QUERY = "select id, status, steps, input_tokens, report\nfrom tasks where run = current_run()";

export async function sqlView() {
  /** @type {{schema: string}} */
  const { schema } = await get("sql");
  const [tables = "", examples = ""] = schema.split("\nExamples:\n");
  return [h("h1", {}, "SQL"), h(Console, { examples }), card("Tables", null, h("pre.padded", {}, tables.trim()))];
}

/** @param {{examples: string}} props */
function Console({ examples }) {
  const [draft, setDraft] = useDraft("sql", FIRST_QUERY);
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
  /** @param {string} query */
  const tryExample = (query) => {
    setDraft(query);
    send(query);
  };
  return [
    h("form.card.console", { onsubmit, onkeydown: submitOnControlEnter },
      h("textarea.mono", {
        id: "query", rows: 5, required: true, spellcheck: false, "aria-label": "Query",
        value: draft, oninput: (event) => setDraft(event.target.value),
      }),
      h("div.buttons", {},
        h("button.primary", {}, "Run query"),
        [...examples.matchAll(/-- (.+)\n\s*(.+)/g)].map(([, label, example = ""]) =>
          h("button.small", { type: "button", onclick: () => tryExample(example) }, label)))),
    h("div", { id: "rows", "aria-live": "polite" }, output),
  ];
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
