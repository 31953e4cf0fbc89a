// Sending now, soon or later, and taking it back. The server keeps the time, so a message goes
// even if this tab closes.

import { api, path } from "../core/api.js";
import { preferences } from "../core/preferences.js";
import { dayAndTime } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { editDraft } from "./open.js";
import { reportOutcome } from "./outcomes.js";

export async function send(draft, time) {
  const seconds = preferences().undoSeconds;
  const timing = time ? { send_at: time } : seconds > 0 && { send_in_seconds: seconds };
  const sent = await draft.send(timing);
  const undo = () => takeBack(sent);
  if (timing) reportOutcome(sent);
  if (time) toast(`Will be sent ${dayAndTime(time)}`, { undo });
  else if (timing) toast("Sending…", { undo, seconds: seconds - 0.5 });
  else toast("Sent");
}

export async function takeBack(scheduled) {
  try {
    const draft = await api.patch(path`/drafts/${scheduled.id}`, { send_at: null });
    toast("Not sent. It is a draft again.");
    await editDraft(draft);
  } catch (error) {
    if (error.status !== 404) throw error;
    toast("Too late: it has been sent.");
  }
}
