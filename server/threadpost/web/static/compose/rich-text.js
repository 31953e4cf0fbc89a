// Between the editor's nodes and a message's two bodies.

import { inert } from "../core/inert.js";
import { h } from "../ui/dom.js";

const KEPT = new Set(["a", "b", "blockquote", "br", "div", "i", "li", "ol", "u", "ul"]);
const RENAMED = {
  strong: "b",
  em: "i",
  p: "div",
  pre: "div",
  tr: "div",
  h1: "div",
  h2: "div",
  h3: "div",
  h4: "div",
};
const DROPPED = new Set(["script", "style", "title", "svg", "math", "template"]);
const BLOCKS = new Set(["blockquote", "div", "li", "ol", "ul"]);
export const LINK = /^(https?:\/\/|mailto:)/i;

/** A copy of a node's children, made only of the few elements that the editor can produce. */
function simplify(parent) {
  return [...parent.childNodes].flatMap((node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\s*\n\s*/g, " ");
    if (node.nodeType !== Node.ELEMENT_NODE || DROPPED.has(node.localName)) return [];
    if (node.localName === "pre") return fromText(node.textContent);
    if (node.localName === "td" || node.localName === "th") return [...simplify(node), " "];
    const tag = RENAMED[node.localName] ?? node.localName;
    const href = tag === "a" ? node.getAttribute("href") : null;
    const isNotBold = tag === "b" && node.style.fontWeight === "normal"; // how online editors wrap a copy
    if (!KEPT.has(tag) || isNotBold || (tag === "a" && !LINK.test(href))) return simplify(node);
    return h(tag, { href }, simplify(node));
  });
}

export const fromHtml = (html) =>
  simplify(new DOMParser().parseFromString(inert(html), "text/html").body);

export function fromText(text) {
  const keepSpaces = (line) => line.replaceAll("\t", "    ").replace(/^ | (?= )/g, "\u00a0");
  return text.split(/\r?\n/).map((line) => h("div", keepSpaces(line) || h("br")));
}

/** Null when there is no formatting, so that plain words travel as plain text. */
export function toHtml(editor) {
  const copy = h("", simplify(editor));
  return copy.querySelector("a, b, blockquote, i, li, u") ? copy.innerHTML : null;
}

export const toText = (editor) =>
  linesOf(h("", simplify(editor)))
    .join("\n")
    .replaceAll("\u00a0", " ")
    .trimEnd();

function linesOf(element) {
  const lines = [];
  let open = null; // the line being written, if any
  function endLine() {
    if (open?.trim() || open?.includes("\u00a0")) lines.push(open);
    open = null;
  }
  function walk(node) {
    if (node.nodeType === Node.TEXT_NODE) open = (open ?? "") + node.data;
    else if (node.localName === "br") {
      lines.push(open ?? "");
      open = null;
    } else if (BLOCKS.has(node.localName)) {
      endLine();
      linesOf(node).forEach((line, index) => lines.push(prefixOf(node, index) + line));
    } else {
      node.childNodes.forEach(walk);
      const href = node.getAttribute("href");
      if (href && !href.includes(node.textContent)) open = `${open ?? ""} <${href}>`;
    }
  }
  element.childNodes.forEach(walk);
  endLine();
  return lines;
}

function prefixOf(block, lineIndex) {
  if (block.localName === "blockquote") return "> ";
  if (block.localName !== "li") return "";
  if (lineIndex > 0) return "  ";
  return block.parentNode.localName === "ol"
    ? `${[...block.parentNode.children].indexOf(block) + 1}. `
    : "- ";
}
