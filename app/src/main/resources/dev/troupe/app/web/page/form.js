// A dialog that asks before it acts, and that never loses what was typed.

import { messageOf } from "./api.js";
import { show, submitOnControlEnter, toast } from "./dialog.js";
import { forgetDraft, h, useDraft, useEffect, useLayoutEffect, useRef, useState } from "./dom.js";
import { here, refresh } from "./place.js";
import { withLabels } from "./settings.js";

/** @type {(scope: string | null, title: string) => string} */
export const dialogDraft = (scope, title) => `dialog ${scope} ${title}`;

/**
 * Asks, then acts. A refusal is shown in the dialog. What was typed into a named field outlasts Esc and a reload, until it is sent.
 * @param {string} title
 * @param {string | ((value: FieldValues) => string)} verb the label of the button
 * @param {Child | ((value: FieldValues, problem: Child) => Child)} fields a function gives the refusal its place among them
 * @param {(value: FieldValues) => Promise<unknown>} act
 * @param {string} [scope] tells this dialog's draft from those of others with the same title
 * @param {() => unknown} [reopen] opens the dialog afresh, if what its fields began from can go out of date
 */
export function ask(title, verb, fields, act, scope = here().run, reopen) {
  const draftName = dialogDraft(scope, title);
  const dialog = show(title, h(Form, {}));

  function Form() {
    const [problem, setProblem] = useState("");
    const [busy, setBusy] = useState(false);
    const [saved, save] = useDraft(draftName, "{}");
    /** @type {Record<string, string>} */
    const draft = useRef(JSON.parse(saved)).current;
    const restored = useRef(saved !== "{}").current;
    const form = useRef(/** @type {HTMLFormElement | null} */ (null));
    useLayoutEffect(() => restore(form.current, draft), []);
    useEffect(() => void (problem && form.current?.querySelector(".problem")?.scrollIntoView({ block: "nearest" })), [problem]);

    /** @type {FieldValues} */
    const value = (name) => draft[name] ?? String((form.current && new FormData(form.current).get(name)) ?? "");
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => {
      draft[target.name] = target.type === "checkbox" && !target.checked ? "" : target.value;
      // A field that is marked so keeps the value that it had when the typing began.
      for (const { name } of /** @type {NodeListOf<HTMLInputElement>} */ (target.form?.querySelectorAll("[data-drafted]") ?? [])) {
        draft[name] = value(name);
      }
      save(JSON.stringify(draft));
    };
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (busy) return;
      setBusy(true);
      setProblem("");
      try {
        await act(value);
        forgetDraft(draftName);
        dialog.close();
        refresh();
      } catch (error) {
        (dialog.open ? setProblem : toast)(withLabels(messageOf(error)));
        setBusy(false);
      }
    };
    const startOver = () => {
      forgetDraft(draftName);
      dialog.close();
      if (reopen) reopen();
      else ask(title, verb, fields, act, scope);
    };
    const refusal = h("p.problem", { role: "alert" }, problem || null);
    /** @param {HTMLFormElement | null} element */
    const ref = (element) => (form.current = element ?? form.current);
    return h("form", { ref, onsubmit, oninput, onkeydown: submitOnControlEnter },
      typeof fields === "function" ? fields(value, refusal) : [fields, refusal],
      h("footer", {},
        (restored || (reopen && problem !== "")) && h("button.link", { type: "button", onclick: startOver }, "Start over"),
        h("button.primary", { "aria-busy": busy && "true" }, typeof verb === "string" ? verb : verb(value))));
  }
}

/**
 * Puts a draft back into its fields, and unfolds those that are folded away, so that nothing is sent unseen.
 * @param {HTMLFormElement | null} form
 * @param {Record<string, string>} draft
 */
function restore(form, draft) {
  for (const field of /** @type {HTMLInputElement[]} */ ([...form?.elements ?? []])) {
    const text = field.name ? draft[field.name] : undefined;
    if (text === undefined) continue;
    if (field.type === "radio" || field.type === "checkbox") field.checked = field.value === text;
    else field.value = text;
    if (text && field.type !== "hidden") field.closest("details")?.setAttribute("open", "");
  }
}
