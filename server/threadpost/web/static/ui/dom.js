/**
 * An element: h("a.row.unread", {href, onclick}, ...children). The attributes may be left out.
 * A string is always text, never markup. Children may be nested lists; null, false and "" are skipped.
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (rest[0]?.constructor === Object) setAttributes(element, rest.shift());
  return fill(element, rest);
}

/** Replaces an element's children, taking them as `h` does. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value") element.value = value ?? "";
    else if (value == null) element.removeAttribute(name);
    else if (typeof value !== "boolean" || name.startsWith("aria-"))
      element.setAttribute(name, value);
    else element.toggleAttribute(name, value);
  }
  return element;
}

/** Like `fill`, but a control with the same `data-key` keeps the keyboard's focus. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
  return element;
}

/** Makes `nodes` the children, leaving alone those in place: a move loses focus and reloads frames. */
export function arrange(element, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstElementChild;
  for (const node of nodes) {
    if (node === next) next = next.nextElementSibling;
    else element.insertBefore(node, next);
  }
}

let lastId = 0;
export const newId = () => `id-${++lastId}`;
