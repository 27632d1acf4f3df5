// The requests that wait for a person. One gesture answers one request, and never the one that takes its place.

import { get, messageOf, post } from "./api.js";
import { toast } from "./dialog.js";
import { focusAfterDraw, h, useEffect, useRef, useState } from "./dom.js";
import { number } from "./format.js";
import { agentLink } from "./parts.js";
import { toRun } from "./place.js";
import { term } from "./settings.js";

const MAX_SHOWN = 5;

/** For this long nothing moves after an answer, and no button works after the requests have moved. */
const HOLD_MILLIS = 600;

/** A live run takes an answer from its inbox a moment after it is sent. */
const MAX_POLLS = 25;
const POLL_MILLIS = 200;

/** @param {number} millis */
const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/** @param {{run: Overview}} props */
export function Approvals({ run }) {
  const [answering, setAnswering] = useState(/** @type {{id: string, verdict: string, shown: Approval[]} | null} */ (null));
  // These were answered here, and the run still lists them.
  const answered = useRef(new Set()).current;
  answered.forEach((id) => run.approvals.some((request) => request.id === id) || answered.delete(id));
  const waiting = run.status === "cancelled" ? [] : run.approvals.filter((request) => !answered.has(request.id));
  const shown = answering?.shown ?? waiting.slice(0, MAX_SHOWN);
  const held = useHold(shown) || answering !== null;

  /** @type {(request: Approval, verdict: string, label: string) => Child} */
  const button = (request, verdict, label) => {
    /** @param {MouseEvent} event */
    const onclick = async (event) => {
      if (held || event.detail > 1) return;
      setAnswering({ id: request.id, verdict, shown });
      const steady = sleep(HOLD_MILLIS);
      await post(`runs/${run.run}/${verdict}`, { id: request.id })
        .then(() => answered.add(request.id) && goOnAfterLast(run, request))
        .catch((error) => toast(messageOf(error)));
      await steady;
      setAnswering(null);
      focusAfterDraw(".approvals h2", ".run h1");
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
    const busy = answering?.id === request.id && answering.verdict === verdict;
    return h(verdict === "approve" ? "button.primary" : "button",
      { type: "button", onclick, onkeydown, "aria-disabled": held && "true", "aria-busy": busy && "true" }, label);
  };

  return shown.length > 0 && h("div.approvals", {},
    h("h2", { "aria-live": "polite" }, `Requests for approval (${number(waiting.length)})`),
    shown.map((request) =>
      h("section.approval", { "data-key": request.id },
        asked(run, request),
        h("div.buttons", {}, button(request, "approve", "Approve"), button(request, "deny", "Deny")))),
    waiting.length > MAX_SHOWN && h("p.muted", {}, `The first ${number(MAX_SHOWN)} are shown.`));
}

/**
 * Returns true for a moment after a request has taken the place of another, whoever answered that one.
 * @param {Approval[]} shown
 */
function useHold(shown) {
  const last = useRef({ ids: /** @type {string[]} */ ([]), until: 0 }).current;
  const [, wake] = useState(0);
  if (last.ids.some((id, index) => shown[index]?.id !== id)) last.until = performance.now() + HOLD_MILLIS;
  last.ids = shown.map((request) => request.id);
  const left = last.until - performance.now();
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => wake(performance.now()), left + 1) : 0;
    return () => clearTimeout(timer);
  });
  return left > 0;
}

/**
 * @param {Overview} run
 * @param {Approval} request
 */
function asked(run, request) {
  const why = h("span.muted", {}, `(${request.why})`);
  if (!request.items) return [h("p", {}, agentLink(run, request.agent), " asks for approval ", why), h("pre", {}, request.command)];
  return [
    h("p", {}, h("a", { href: toRun(run.run, "plan") }, "The plan"), " needs your approval ", why),
    h("dl.terms", {}, request.items.map((item) => term(item.label, h("pre", {}, item.text)))),
  ];
}

/**
 * A run that paused for approvals goes on once the last of them is answered, unless it needs a higher limit too.
 * @param {Overview} run
 * @param {Approval} request
 */
async function goOnAfterLast(run, request) {
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    /** @type {Overview} */
    const now = await get(`runs/${run.run}/overview`);
    if (now.approvals.every((each) => each.id !== request.id)) {
      const step = now.next.find((each) => each.kind === "resume");
      const free = step && Object.keys(step.arguments.limits ?? {}).length === 0 && now.mode !== "chat" && !now.estimate;
      if (free && now.status === "paused" && now.approvals.length === 0) await post(`runs/${run.run}/resume`, {});
      return;
    }
    await sleep(POLL_MILLIS);
  }
}
