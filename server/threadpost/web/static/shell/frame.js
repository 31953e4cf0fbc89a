// What surrounds every screen of someone who is signed in.

import { bindKeys } from "../core/keys.js";
import { onConnection } from "../core/live.js";
import { go } from "../core/router.js";
import { me, signOut } from "../core/session.js";
import { FOLDERS } from "../mail/views.js";
import { button, iconButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { brand, markIfCurrent, navigationLink } from "../ui/layout.js";
import { avatar, nameOf } from "../ui/people.js";
import { undoLast } from "../ui/toast.js";

const PLACES = [
  ...FOLDERS,
  { id: "chats", title: "Chats", icon: "chat", key: "c" },
  { id: "meetings", title: "Meetings", icon: "calendar", key: "m" },
];

let built;

export const shell = () => (built ??= build());

function build() {
  const outlet = h("main.outlet", { tabindex: -1 });
  const sidebar = h("nav.sidebar", { "aria-label": "Main" }, brand(), entries(), account());
  const skip = h("button.skip.button", { onclick: () => outlet.focus() }, "Skip to content");
  const stage = h(".stage", connectionWarning(), outlet);
  const frame = h(".frame", skip, sidebar, h(".scrim"), stage, composeButton("floating"));
  addEventListener("navigated", () =>
    frame.querySelectorAll(".navigation-link").forEach(markIfCurrent),
  );
  actAsDrawer(frame, sidebar);
  const jumps = PLACES.filter((it) => it.key).map((it) => [`g ${it.key}`, () => go(`/${it.id}`)]);
  bindKeys(null, { "?": showShortcuts, z: undoLast, c: compose, ...Object.fromEntries(jumps) });
  const start = async () => (await import("./background.js")).default(sidebar);
  addEventListener("mounted", () => afterPaint(start), { once: true });
  return { frame, outlet };
}

/** A hidden tab paints nothing. */
function afterPaint(run) {
  if (document.hidden) run();
  else requestAnimationFrame(() => setTimeout(run));
}

function entries() {
  const link = ({ id, icon, title }) => navigationLink({ route: `/${id}`, icon, label: title });
  const onclick = async () => (await import("../mail/labels.js")).editLabel();
  const add = iconButton("plus", "New label", { onclick });
  const labels = h(".labels", h(".heading.line", h("span.grow", "Labels"), add), h(".label-links"));
  return h(".entries", composeButton(), PLACES.map(link), labels);
}

const compose = async () => (await import("../compose/open.js")).compose();

function composeButton(...classes) {
  const element = button("Compose", { kind: "primary", icon: "compose", onclick: compose });
  element.classList.add("compose-button", ...classes);
  return element;
}

function actAsDrawer(frame, sidebar) {
  const close = () => frame.classList.remove("drawer-open");
  addEventListener("open-drawer", () => {
    frame.classList.add("drawer-open");
    sidebar.querySelector("a").focus();
  });
  addEventListener("navigated", close);
  frame.addEventListener(
    "click",
    (event) => event.target.closest(".scrim, a, .primary") && close(),
  );
  sidebar.addEventListener("keydown", (event) => event.key === "Escape" && close());
}

function connectionWarning() {
  const warning = h(".offline", { role: "status" });
  onConnection(null, (isConnected) =>
    fill(warning, !isConnected && "No connection. Trying again…"),
  );
  return warning;
}

function account() {
  const element = h("button.account", {
    "aria-haspopup": "menu",
    onclick: () => accountMenu(element),
  });
  function draw() {
    const names = h(
      "span.grow",
      h("b.clip", nameOf(me)),
      me.name && h("span.clip.hint", me.address),
    );
    fill(element, avatar(me), names, icon("more"));
  }
  addEventListener("me-changed", draw);
  draw();
  return element;
}

async function accountMenu(anchor) {
  (await import("../ui/menu.js")).menu(anchor, "Account", [
    { label: "Settings", icon: "settings", run: () => go("/settings") },
    { label: "Keyboard shortcuts", icon: "keyboard", detail: "?", run: showShortcuts },
    "-",
    { label: "Sign out", icon: "leave", run: signOut },
  ]);
}

async function showShortcuts() {
  (await import("./shortcuts.js")).default();
}
