// Above a list: its title, or what can be done to the selection.

import { button, iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { commandButtons } from "./commands.js";

export function listBar(list) {
  const { selection, threads, view } = list;
  const onchange = () => list.select(() => selection.length === 0);
  const attributes = {
    "aria-label": "Select all",
    "data-key": "all",
    disabled: threads.length === 0,
  };
  const box = h("input", { type: "checkbox", ...attributes, onchange });
  box.checked = selection.length > 0;
  box.indeterminate = box.checked && selection.length < threads.length;
  const title = h(box.checked ? "h1.unseen" : "h1.grow.clip", view.title);
  const count = h("b.grow.clip", selection.length, h("span.unseen", " selected"));
  return [
    h("label.pick", box),
    title,
    box.checked ? [count, commandButtons(selection)] : viewActions(list),
  ];
}

function viewActions({ view, threads }) {
  if (view.query.label) {
    const onclick = async ({ currentTarget }) =>
      (await import("./menus.js")).labelOptions(view.title, currentTarget);
    return iconButton("more", "Label options", { "aria-haspopup": "menu", onclick });
  }
  const onclick = async () => (await import("./menus.js")).confirmEmptying(view);
  const canEmpty = (view.id === "trash" || view.id === "spam") && threads.length > 0;
  return canEmpty && button(`Empty ${view.title}`, { kind: "quiet", onclick });
}
