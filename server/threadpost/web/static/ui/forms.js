import { button } from "./buttons.js";
import { fill, h, newId } from "./dom.js";
import { note } from "./states.js";

export const ADDRESS = { inputmode: "email", autocapitalize: "none", spellcheck: "false" };

/** A labelled input, required unless told otherwise. Pass `control` to label another element. */
export function field(label, name, { hint, control, ...attributes } = {}) {
  const [id, hintId] = [newId(), newId()];
  control ??= h("input", { required: true, ...attributes });
  control.id = id;
  control.name = name;
  if (hint) control.setAttribute("aria-describedby", hintId);
  return h(
    ".field",
    h("label", { for: id }, label),
    control,
    hint && h("p.hint", { id: hintId }, hint),
  );
}

export function newPasswordField(label = "New password", name = "password", attributes = {}) {
  const hint = "At least 8 characters. A few unrelated words work well.";
  const rules = { type: "password", autocomplete: "new-password", minlength: 8 };
  return field(label, name, { hint, ...rules, ...attributes });
}

/** `options` is a list of [value, text]. */
export function select(options, chosen, attributes = {}) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, options.map(option));
}

export function checkbox(label, { hint, ...attributes }) {
  const input = h("input", { type: "checkbox", ...attributes });
  return h("label.checkbox", input, h("span", label, hint && h("span.hint", hint)));
}

/**
 * A form that calls `await onSubmit(values, form)`, one call at a time. What that throws is shown
 * above the button, the field that it names gets the focus, and what was typed stays.
 */
export function form({ submit, kind = "primary", beside, onSubmit }, ...fields) {
  const problem = h(".problem", { role: "alert" });
  const actions = h(".actions", button(submit, { kind, type: "submit" }), beside);
  const element = h("form.form", { onsubmit }, fields, problem, actions);

  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(problem);
    for (const control of element.elements) control.ariaInvalid = null;
    try {
      await onSubmit(Object.fromEntries(new FormData(element)), element);
    } catch (error) {
      blame(element.elements[error.field], error);
      fill(problem, note("bad", error.message));
    } finally {
      element.ariaBusy = null;
    }
  }
  return element;
}

function blame(control, error) {
  if (!control?.focus) return;
  if (control.labels?.length) error.rename?.(control.labels[0].textContent);
  control.ariaInvalid = "true";
  control.focus();
}
