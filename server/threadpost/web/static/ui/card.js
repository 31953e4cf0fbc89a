// Pages for someone who may not be signed in: one card in the middle of the window.

import { setTitle } from "../core/title.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { brand } from "./layout.js";

export function card(title, ...content) {
  setTitle(title);
  return h(".card-page", brand(), h(".card", h("h1", { tabindex: -1 }, title), content));
}

/** A card that says what happened and what to do next. */
export function outcome(iconName, title, text, ...actions) {
  const page = card(title, h("p", text), actions.some(Boolean) && h(".actions", actions));
  page.lastChild.classList.add("outcome");
  page.lastChild.prepend(h(".emblem", icon(iconName)));
  return page;
}

/** Puts another card in the place of the one that holds `element`. */
export function replaceCard(element, next) {
  element.closest(".card-page").replaceWith(next);
  (next.querySelector("[autofocus]") ?? next.querySelector("h1")).focus();
}
