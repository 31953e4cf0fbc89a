import { path } from "../core/api.js";
import { go } from "../core/router.js";
import { compose } from "./feature.js";

/** Opens a saved draft: a new thread in the panel, and a reply at the foot of its thread. */
export function editDraft(draft) {
  if (!draft.thread_id) return compose(draft);
  const isOnScreen = !dispatchEvent(
    new CustomEvent("edit-draft", { detail: draft, cancelable: true }),
  );
  if (!isOnScreen) go(path`/inbox/${draft.thread_id}`);
}
