// What a screen shows in place of its content.

import { button } from "./buttons.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

export const loading = () => h(".state", h(".spinner", { role: "img", "aria-label": "Loading" }));

export function empty(iconName, title, text, ...actions) {
  return h(".state", h(".emblem", icon(iconName)), h("h2", title), text && h("p", text), actions);
}

export function failure(error, retry) {
  const again = button("Try again", { onclick: retry });
  const state = empty("alert", "That did not load", error.message, again);
  state.role = "alert";
  return state;
}

/** A tinted line of explanation. `tone` is "info", "good", "warning" or "bad". */
export function note(tone, ...content) {
  const name = { info: "help", good: "check" }[tone] ?? "alert";
  return h(`.note.${tone}`, icon(name), h("", content));
}
