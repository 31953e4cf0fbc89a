// The window in which a new thread is written. It stays open while one reads other mail.

import { iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { composer } from "./composer.js";
import { Draft } from "./draft.js";
import recipientsField from "./recipients.js";

let current = null;

export default async function openPanel(given) {
  const isSame =
    current && (given.id ? given.id === current.draft.saved?.id : Object.keys(given).length === 0);
  if (isSame) return current.focus();
  if (current && !(await current.putAway())) return;
  current = panel(Draft.open(given));
  current.focus();
}

function panel(draft) {
  const before = document.activeElement;
  const recipients = recipientsField("To", draft.fields.to, (to) => draft.change({ to }));
  const oninput = () => draft.change({ subject: subject.value });
  const subject = h("input.bare-input.grow", { value: draft.fields.subject, dir: "auto", oninput });
  const header = [
    h(".composer-line", h("span", { "aria-hidden": true }, "To"), recipients.element),
    h("label.composer-line", h("span", "Subject"), subject),
  ];
  const form = composer(draft, { header, recipients, placeholder: "Write your message", onClose });
  const resize = (name, other) => () => {
    element.classList.remove(other);
    element.classList.toggle(name);
  };
  const top = h(
    "header",
    h("h2.grow.clip", "New thread"),
    iconButton("down", "Minimize", { onclick: resize("minimized", "large") }),
    iconButton("expand", "Enlarge", { onclick: resize("large", "minimized") }),
    iconButton("close", "Save and close", { shortcut: "Esc", onclick: form.putAway }),
  );
  const element = h(
    "section.compose-panel",
    { role: "dialog", "aria-label": "New thread" },
    top,
    form.element,
  );
  document.querySelector(".frame").append(element);

  function onClose() {
    current = null;
    element.remove();
    before.focus();
  }
  function focus() {
    element.classList.remove("minimized");
    (draft.fields.to.length > 0 ? form.editor : recipients.input).focus();
  }
  return { draft, focus, putAway: form.putAway };
}
