// What the pages of Settings are made of.

import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { field } from "../ui/forms.js";
import { toast } from "../ui/toast.js";

export function section(title, about, ...content) {
  return h("section.setting", h("", h("h2", title), h("p.hint", about)), h(".stack", content));
}

/** An element filled by `await render(redraw)`, and again at each `redraw()`. */
export async function redrawn(render) {
  const element = h(".stack");
  const redraw = async () => refill(element, await render(redraw));
  return redraw();
}

/** `entries` are {title, detail, action}. */
export function entryList(entries, whenEmpty) {
  const line = ({ title, detail, action }) =>
    h("li.line", h(".grow", h("", title), h(".hint", detail)), action);
  return h(
    "ul.plain-list.entry-list",
    entries.length > 0 ? entries.map(line) : h("li.hint", whenEmpty),
  );
}

export const currentPasswordField = (label = "Your password") =>
  field(label, "password", { type: "password", autocomplete: "current-password" });

/** Asks for the password, and gives what `onSubmit(values)` gave, or undefined when cancelled. */
export async function withPassword(title, { onSubmit, ...options }, ...content) {
  let result;
  await ask(
    title,
    { ...options, onSubmit: async (values) => (result = await onSubmit(values)) },
    content,
    currentPasswordField(),
  );
  return result;
}

/** Text that is shown once, to be copied. */
export function secret(text) {
  const code = h("code", text);
  async function copy() {
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(text);
    toast(navigator.clipboard ? "Copied" : "Selected: now copy it");
  }
  return h(".secret", code, button("Copy", { onclick: copy }));
}
