import { h } from "./dom.js";
import { icon } from "./icons.js";

/** `kind` is "primary", "danger" or "quiet". With `href` it is a link that looks the same. */
export function button(label, { kind = "plain", icon: name, ...attributes } = {}) {
  const [tag, type] = attributes.href ? ["a", null] : ["button", "button"];
  return h(
    `${tag}.button.${kind}`,
    { type, "data-key": label, ...attributes },
    name && icon(name),
    label,
  );
}

/** `shortcut` only joins the tooltip; bind it with `bindKeys`. */
export function iconButton(name, label, { shortcut, ...attributes } = {}) {
  const [tag, type] = attributes.href ? ["a", null] : ["button", "button"];
  const title = shortcut ? `${label} (${shortcut})` : label;
  const naming = { title, "aria-label": label, "data-key": name };
  return h(`${tag}.icon-button`, { type, ...naming, ...attributes }, icon(name));
}
