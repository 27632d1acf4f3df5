// Draws the page from the address and the API: when the address changes, after an action, and once a second.

import { get, messageOf } from "./api.js";
import { byId, h, placeFocus, update, visible } from "./dom.js";
import { head } from "./head.js";
import { onKey } from "./keys.js";
import { startRun } from "./new-run.js";
import { memoriesView, staleCheck } from "./notes.js";
import { here, reloads, toRun } from "./place.js";
import { listing, RUNS_A_PAGE, sidebar } from "./sidebar.js";
import { sqlView } from "./sql.js";
import { TABS, tabs } from "./tabs.js";

const POLL_MILLIS = 1000;
const NOTHING = { hash: "none", path: "none", version: "" };

/** The number of the latest drawing. One that was overtaken drops what it loaded. */
let latest = 0;
let timer = 0;

/** What the view on the screen was made from. */
let shown = NOTHING;

async function draw() {
  const turn = ++latest;
  const current = () => turn === latest;
  clearTimeout(timer);
  byId("view").ariaBusy = String(shown.hash !== location.hash);
  try {
    await drawPlace(here(), current);
    if (current()) update(byId("trouble"), []);
  } catch (error) {
    if (current()) update(byId("trouble"), messageOf(error));
  }
  if (current()) {
    byId("view").ariaBusy = "false";
    placeFocus();
    if (!document.hidden) timer = setTimeout(draw, POLL_MILLIS);
  }
}

/**
 * @param {Place} place
 * @param {() => boolean} current
 */
async function drawPlace(place, current) {
  /** @type {Run[]} */
  const runs = await get("runs", { offset: listing.offset, limit: RUNS_A_PAGE + 1 });
  if (!current()) return;
  update(byId("sidebar"), sidebar(place, runs));
  if (place.run) return drawRun(place, current);
  const view = place.section === "sql" ? sqlView : place.section === "memories" ? memoriesView : null;
  if (!view && runs[0]) return location.replace(toRun(runs[0].run));
  update(byId("head"), []);
  document.title = "Troupe";
  const version = view === memoriesView ? staleCheck() : runs[0]?.run ?? "";
  await drawView(place, version, current, async () => (view ? view(place) : welcome()));
}

/**
 * @param {Place} place
 * @param {() => boolean} current
 */
async function drawRun(place, current) {
  /** @type {Overview} */
  const run = await get(`runs/${place.run}/overview`).catch((error) => {
    // What is on the screen stays while the server is away, but never under another run's address.
    if (current() && shown.path !== place.path) {
      ["head", "view"].forEach((id) => update(byId(id), []));
      shown = NOTHING;
    }
    throw error;
  });
  if (!current()) return;
  if (run.run !== place.run) return location.replace(toRun(run.run, place.tab, place.params));
  const tab = TABS.find((each) => each.name === place.tab) ?? TABS[0];
  update(byId("head"), [head(run, tab.name), tabs(place, run)]);
  document.title = `${visible(run.goal.slice(0, 60)) || run.run} · ${run.status} · Troupe`;
  await drawView(place, tab.version(place, run), current, () => tab.view(place, run, current));
}

/**
 * @param {Place} place
 * @param {string} version differs whenever the view would
 * @param {() => boolean} current
 * @param {() => Promise<Child>} load
 */
async function drawView(place, version, current, load) {
  const hash = location.hash;
  version += ` ${reloads}`;
  if (shown.hash === hash && shown.version === version) return;
  const content = await load().catch((error) => {
    version = "failed";
    return h("p.problem", {}, messageOf(error), " ", h("a", { href: `#/${place.path}` }, "Start this view afresh"));
  });
  if (!current()) return;
  update(byId("view"), h("div.stack", { "data-key": place.path }, content));
  if (shown.path !== place.path) scrollToView(place);
  if (shown.hash !== hash) document.querySelector("[data-target]")?.scrollIntoView({ block: "center" });
  shown = { hash, path: place.path, version };
}

/**
 * Approvals or a long reason can fill a phone's screen, so a change of tab keeps the tabs and the start of the view in sight.
 * The Overview starts at the top, since the figures there are part of it.
 * @param {Place} place
 */
function scrollToView(place) {
  const tabBar = shown.path.split("/")[1] === place.run ? document.querySelector(".tabs") : null;
  const top = tabBar?.getBoundingClientRect().top ?? 0;
  if (!tabBar || place.tab === "overview") scrollTo(0, 0);
  else if (top < 0 || top > innerHeight / 2) tabBar.scrollIntoView();
}

function welcome() {
  return h("section.welcome", {},
    h("img", { src: "/page/icon.svg", alt: "", width: 48, height: 48 }),
    h("h1", {}, "No runs yet"),
    h("p.muted", {}, "Give Troupe a refactor, and get back a verified branch. Or ask about the code, and get a cited answer."),
    h("button.primary", { type: "button", onclick: startRun }, "Start a run"));
}

byId("skip").onclick = () => byId("main").focus();
addEventListener("keydown", onKey);
addEventListener("hashchange", draw);
addEventListener("refresh", draw);
document.addEventListener("visibilitychange", draw);
draw();
