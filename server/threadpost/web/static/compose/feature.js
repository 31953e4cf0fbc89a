import { loadAhead, loadPart } from "../core/features.js";
import { bindKeys } from "../core/keys.js";
import { button } from "../ui/buttons.js";
import { recall } from "./safety-net.js";

const styles = ["compose/compose.css", "compose/recipients.css"];
const PANEL = { load: () => import("./panel.js"), styles };
export const REPLY_BOX = { load: () => import("./reply-box.js"), styles };

/** Opens the panel for a new thread, on some first fields or on a saved draft. */
export async function compose(fields = {}) {
  await (await loadPart(PANEL))(fields);
}

function composeButton() {
  const element = button("Compose", { kind: "primary", icon: "compose", onclick: () => compose() });
  element.classList.add("compose-button");
  return element;
}

function start(frame) {
  bindKeys(null, { c: () => compose() });
  const floating = composeButton();
  floating.classList.add("floating");
  frame.append(floating);
  if (recall("new")) compose();
  // Were these slow to open, the first letters of a message would be taken for shortcuts.
  for (const part of [PANEL, REPLY_BOX]) loadAhead(part, 600);
}

export default {
  order: 0,
  screens: [
    { path: "/drafts", load: () => import("./drafts-screen.js"), styles: ["compose/drafts.css"] },
  ],
  navigation: [composeButton],
  start: [start],
};
