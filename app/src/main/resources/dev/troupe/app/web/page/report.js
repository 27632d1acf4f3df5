// The text of a pull request, as it will look and as Markdown to copy.

import { get, messageOf } from "./api.js";
import { toast } from "./dialog.js";
import { h, useEffect, useState } from "./dom.js";
import { markdown } from "./markdown.js";
import { card, empty } from "./parts.js";
import { changed } from "./place.js";

/**
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const onclick = () => navigator.clipboard.writeText(text).then(
    () => toast("Copied."),
    () => toast("The browser did not let the page copy. Select the text, and copy it yourself."));
  return h("button.small", { type: "button", onclick }, label);
}

/**
 * Writing the text reads the whole change, so it loads apart from the rest of the tab, and again only when `version` changes.
 * @param {{place: Place, piece: string | undefined, version: string}} props
 */
export function ReportCard({ place, piece, version }) {
  const [loaded, setLoaded] = useState(/** @type {{piece?: string, report?: PullRequestText, problem?: string} | null} */ (null));
  useEffect(() => {
    let wanted = true;
    get(`runs/${place.run}/report`, { piece })
      .then((report) => ({ piece, report }), (error) => ({ piece, problem: messageOf(error) }))
      .then((result) => wanted && setLoaded(result));
    return () => void (wanted = false);
  }, [place.run, piece, version]);

  const { report, problem } = loaded && loaded.piece === piece ? loaded : {};
  const raw = place.params.text === "raw";
  const controls = report && [
    h("a.button.small", { href: changed(place, { text: raw ? null : "raw" }) }, raw ? "Show as rendered" : "Show Markdown"),
    copyButton("Copy title", report.title),
    copyButton("Copy text", report.body),
  ];
  return h("div.report", { "data-target": piece && "" },
    card(piece ? "Text of the piece" : "Text of the pull request", controls,
      piece && h("p.facts.report-of", {}, h("span.mono", {}, piece), h("a", { href: changed(place, { piece: null }) }, "Show the whole run's")),
      report
        ? h("div.padded", {}, h("p.report-title", {}, report.title), raw ? h("pre.report-raw", {}, report.body) : markdown(report.body))
        : problem ? h("p.problem", {}, problem) : empty("Reading the changes…")));
}
