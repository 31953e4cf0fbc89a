// The ways to start writing. The editor itself loads on first use, or soon after the first screen.

import { path } from "../core/api.js";
import { loadPart } from "../core/parts.js";
import { go } from "../core/router.js";

const styles = ["compose/compose.css", "compose/recipients.css"];
export const PANEL = { load: () => import("./panel.js"), styles };
export const REPLY_BOX = { load: () => import("./reply-box.js"), styles };

/** Opens the panel for a new thread, on some first fields or on a saved draft. */
export async function compose(fields = {}) {
  await (await loadPart(PANEL))(fields);
}

/** Opens a saved draft: a new thread in the panel, and a reply at the foot of its thread. */
export function editDraft(draft) {
  if (!draft.thread_id) return compose(draft);
  const isOnScreen = !dispatchEvent(
    new CustomEvent("edit-draft", { detail: draft, cancelable: true }),
  );
  if (!isOnScreen) go(path`/inbox/${draft.thread_id}`);
}
