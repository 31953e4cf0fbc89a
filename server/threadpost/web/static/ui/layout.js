// The pieces with which a screen takes its place in the frame.

import { currentRoute } from "../core/router.js";
import { iconButton } from "./buttons.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

export function brand() {
  const src = document.querySelector("link[rel=icon]").href;
  return h("a.brand", { href: "#/" }, h("img", { src, alt: "" }), "Threadpost");
}

/** Opens the sidebar where it is a drawer, and is hidden elsewhere. */
export function drawerButton() {
  const onclick = () => dispatchEvent(new Event("open-drawer"));
  return h(".drawer-button", iconButton("menu", "Menu", { onclick }));
}

export function screenHeader(title, ...actions) {
  return h("header.bar", drawerButton(), h("h1.grow.clip", title), actions);
}

export function navigationLink({ route, icon: name, label }) {
  const attributes = { href: `#${route}`, "data-key": route };
  const link = h(
    "a.navigation-link",
    attributes,
    icon(name),
    h("span.grow.clip", label),
    h("span.count"),
  );
  markIfCurrent(link);
  return link;
}

export function setCount(link, count) {
  link.querySelector(".count").textContent = count ? count.toLocaleString() : "";
}

export function markIfCurrent(link) {
  link.ariaCurrent = `${currentRoute()}/`.startsWith(`${link.dataset.key}/`) ? "page" : null;
}
