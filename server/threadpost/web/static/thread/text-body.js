// Plain text as it was typed, with its web addresses as links and its quotations set in.

import { h } from "../ui/dom.js";

const WEB_ADDRESS = /(\bhttps?:\/\/[^\s<>"]{1,2000})/i;
const QUOTED_LINES = /((?:^>.*\n?)+)/m;

export const textBody = (text) =>
  h(".text-body", { dir: "auto" }, text.split(QUOTED_LINES).map(passage));

function passage(text, index) {
  return index % 2 ? h("blockquote", linked(text.replace(/^> ?/gm, ""))) : h("span", linked(text));
}

function linked(text) {
  return text.split(WEB_ADDRESS).map((part, index) => {
    if (index % 2 === 0) return part;
    // The sentence's punctuation is no part of the address, but a bracket that it opened is.
    const href = part.replace(part.includes("(") ? /[.,;:!?']{1,9}$/ : /[.,;:!?')\]]{1,9}$/, "");
    return [
      h("a", { href, target: "_blank", rel: "noopener noreferrer" }, href),
      part.slice(href.length),
    ];
  });
}
