import { h } from "./dom.js";
import { icon } from "./icons.js";

const MARGIN = 8;

/** A panel beside `anchor`, already open. Escape or a click elsewhere removes it. */
export function popover(anchor, selector, attributes, ...content) {
  const ontoggle = (event) => event.newState === "closed" && panel.remove();
  const panel = h(`${selector}.popover`, { popover: "auto", ontoggle, ...attributes }, content);
  (anchor.closest("dialog") ?? document.getElementById("app")).append(panel);
  panel.showPopover();
  place(panel, anchor);
  return panel;
}

function place(panel, anchor) {
  addEventListener("resize", () => panel.isConnected && place(panel, anchor), { once: true });
  const [box, { offsetWidth, offsetHeight }] = [anchor.getBoundingClientRect(), panel];
  const fitsBelow = box.bottom + offsetHeight + MARGIN < innerHeight;
  const top = fitsBelow ? box.bottom + 4 : box.top - offsetHeight - 4;
  panel.style.top = `${Math.max(MARGIN, top)}px`;
  panel.style.left = `${Math.max(MARGIN, Math.min(box.left, innerWidth - offsetWidth - MARGIN))}px`;
}

/** Items are {label, run, icon?, detail?, checked?}; "-" is a rule, and false is skipped. */
export function menu(anchor, label, items) {
  const before = document.activeElement;
  function close() {
    panel.hidePopover();
    before.focus();
  }
  const entries = items
    .filter(Boolean)
    .map((item) => (item === "-" ? h("hr") : entry(item, close)));
  const onkeydown = (event) => steer(event, [...panel.querySelectorAll("button")], close);
  const panel = popover(anchor, ".menu", { role: "menu", "aria-label": label, onkeydown }, entries);
  panel.querySelector("button").focus();
}

function entry({ label, run, icon: name, detail, checked }, close) {
  const role = checked === undefined ? "menuitem" : "menuitemcheckbox";
  function onclick() {
    close();
    return run();
  }
  return h(
    "button",
    { type: "button", role, "aria-checked": checked, onclick },
    name && icon(name),
    h("span.grow.clip", label),
    detail && h("span.hint", detail),
    checked && icon("check"),
  );
}

function steer(event, buttons, close) {
  const at = buttons.indexOf(document.activeElement);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next !== undefined) buttons.at(next % buttons.length).focus();
  else if (event.key === "Escape" || event.key === "Tab") close();
  else return;
  event.preventDefault();
}
