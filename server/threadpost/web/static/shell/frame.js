// What surrounds every screen of someone who is signed in.

import { contributions } from "../core/features.js";
import { bindKeys } from "../core/keys.js";
import { onConnection } from "../core/live.js";
import { go } from "../core/router.js";
import { me, signOut } from "../core/session.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { brand, markIfCurrent } from "../ui/layout.js";
import { avatar, nameOf } from "../ui/people.js";
import { undoLast } from "../ui/toast.js";

let built;

export const shell = () => (built ??= build());

function build() {
  const outlet = h("main.outlet", { tabindex: -1 });
  const entries = contributions("navigation").map((make) => make());
  const sidebar = h(
    "nav.sidebar",
    { "aria-label": "Main" },
    brand(),
    h(".entries", entries),
    account(),
  );
  const skip = h("button.skip.button", { onclick: () => outlet.focus() }, "Skip to content");
  const frame = h(".frame", skip, sidebar, h(".scrim"), h(".stage", connectionWarning(), outlet));
  addEventListener("navigated", () =>
    frame.querySelectorAll(".navigation-link").forEach(markIfCurrent),
  );
  actAsDrawer(frame, sidebar);
  bindKeys(null, { "?": showShortcuts, z: undoLast });
  for (const start of contributions("start")) start(frame);
  return { frame, outlet };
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
