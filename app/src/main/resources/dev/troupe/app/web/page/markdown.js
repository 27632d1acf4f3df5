// Shows Markdown. The library only parses it, and the elements are built here, so no text ever becomes markup.

import { h } from "./dom.js";
import "./markdown-it.js";

/**
 * @typedef {object} Token
 * @property {string} type
 * @property {string} tag
 * @property {number} nesting 1 if it opens an element, and -1 if it closes one
 * @property {string} content
 * @property {string} markup
 * @property {string} info
 * @property {boolean} hidden
 * @property {Token[] | null} children
 * @property {(name: string) => string | null} attrGet
 */

/** @typedef {(text: string) => Child} Decorate */

/** @type {{parse: (text: string, state: object) => Token[]}} */
const parser = Reflect.get(globalThis, "markdownit")({ html: false });

/**
 * Raw HTML shows as text, no image is fetched, and only an http or https address becomes a link.
 * @param {string} text
 * @param {Decorate} [decorate] is given each run of text or inline code that is not inside a link
 * @returns {Child}
 */
export function markdown(text, decorate = plain) {
  return h("div.markdown", {}, contents(parser.parse(text, {}).values(), decorate));
}

/**
 * Shows what stands in backticks as code, and leaves the rest as it is, since a plain sentence may hold __init__.py or *.java.
 * @param {string} text
 * @returns {Child}
 */
export const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** @type {Decorate} */
function plain(text) {
  return text;
}

/**
 * Takes tokens up to the one that closes the present element.
 * @param {Iterator<Token>} tokens
 * @param {Decorate} decorate
 * @returns {Child[]}
 */
function contents(tokens, decorate) {
  /** @type {Child[]} */
  const children = [];
  for (let next = tokens.next(); !next.done && next.value.nesting >= 0; next = tokens.next()) {
    const token = next.value;
    children.push(token.nesting === 0 ? leaf(token, decorate) : element(token, contents(tokens, token.tag === "a" ? plain : decorate)));
  }
  return children;
}

/**
 * @param {Token} token
 * @param {Child[]} children
 * @returns {Child}
 */
function element(token, children) {
  if (token.hidden) return children;
  switch (token.type) {
    case "link_open":
      return link(token.attrGet("href") ?? "", children);
    case "heading_open":
      // The page and its cards have the first two levels.
      return h(`h${Math.min(6, Number(token.tag.slice(1)) + 2)}`, {}, children);
    case "ordered_list_open":
      return h("ol", { start: token.attrGet("start") }, children);
    case "table_open":
      return h("div.scroll", { tabindex: 0 }, h("table", {}, children));
    default:
      return h(token.attrGet("style") === "text-align:right" ? `${token.tag}.number` : token.tag, {}, children);
  }
}

/**
 * @param {Token} token
 * @param {Decorate} decorate
 * @returns {Child}
 */
function leaf(token, decorate) {
  switch (token.type) {
    case "inline":
      return contents(withUnderscores(token.children ?? []).values(), decorate);
    case "code_inline":
      return h("code", {}, decorate(token.content));
    case "fence":
    case "code_block":
      return codeBlock(token.content.replace(/\n$/, ""), token.info.trim());
    case "softbreak":
    case "hardbreak":
      return h("br");
    case "hr":
      return h("hr");
    case "image":
      return link(token.attrGet("src") ?? "", `Image: ${token.content}`);
    default:
      return decorate(token.content);
  }
}

/**
 * In text about code, __init__ is a name far more often than it is emphasis, so it joins the text around it.
 * @param {Token[]} tokens
 */
function withUnderscores(tokens) {
  /** @type {Token[]} */
  const joined = [];
  for (const token of tokens) {
    if (token.markup === "__") Object.assign(token, { type: "text", nesting: 0, content: "__" });
    const last = joined.at(-1);
    if (last?.type === "text" && token.type === "text") last.content += token.content;
    else joined.push(token);
  }
  return joined;
}

/**
 * @param {string} address
 * @param {Child} label
 * @returns {Child}
 */
function link(address, label) {
  if (!/^https?:\/\//i.test(address)) return [label, address !== "" && h("span.muted", {}, ` (${address})`)];
  return h("a", { href: address, title: address, target: "_blank", rel: "noopener noreferrer" }, label);
}

/**
 * @param {string} code
 * @param {string} language
 */
function codeBlock(code, language) {
  if (language !== "diff") return h("pre", {}, code);
  return h("pre", {}, code.split(/^/m).map((line) =>
    (/^[-+]/.test(line) ? h("span", { "data-line": line.startsWith("+") ? "added" : "deleted" }, line) : line)));
}
