// A delayed message is sent by the server, so the change feed is what tells how that went.

import { api, path } from "../core/api.js";
import { onChanges } from "../core/live.js";
import { toast } from "../ui/toast.js";

export function reportOutcome({ id }) {
  const watch = new AbortController();
  onChanges(watch.signal, async (items) => {
    const latest = items.findLast((item) => item.draft_id === id);
    if (!latest) return;
    if (latest.type === "draft.deleted") {
      watch.abort();
      return latest.sent && toast("Sent", { isMinor: true });
    }
    const draft = await api.get(path`/drafts/${id}`).catch(() => null);
    if (!draft || draft.send_at) return;
    watch.abort();
    if (draft.error)
      toast(`Not sent, and kept in Drafts. ${draft.error.detail}`, { isError: true, seconds: 60 });
  });
}
