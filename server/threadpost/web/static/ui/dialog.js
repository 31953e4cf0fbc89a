import { button, iconButton } from "./buttons.js";
import { h, newId } from "./dom.js";
import { form } from "./forms.js";

/** A modal dialog, already open. `close()` removes it and gives the focus back. */
export function dialog(title, ...content) {
  const id = newId();
  const element = h(
    "dialog.dialog",
    { "aria-labelledby": id, onclose: () => element.remove() },
    h("h2", { id }, title),
    content,
    iconButton("close", "Close", { onclick: () => element.close() }),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** A `form` in a dialog, which closes when `onSubmit` succeeds. Resolves to whether it did. */
export function ask(title, { onSubmit, ...options }, ...fields) {
  const beside = button("Cancel", { onclick: () => element.close() });
  async function submit(...given) {
    await onSubmit?.(...given);
    element.close("done");
  }
  const element = dialog(title, form({ ...options, beside, onSubmit: submit }, fields));
  return new Promise((resolve) => {
    element.addEventListener("close", () => resolve(element.returnValue === "done"));
  });
}

/** Asks before something that cannot be undone. */
export function confirm(title, text, submit, onSubmit) {
  return ask(title, { submit, kind: "danger", onSubmit }, h("p", text));
}
