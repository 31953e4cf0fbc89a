// The form that calls a meeting, changes it, or changes one occurrence of it.

import { api, newKey } from "../core/api.js";
import { attachButton, fileList } from "../compose/files.js";
import recipientsField from "../compose/recipients.js";
import { Tray } from "../compose/tray.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";
import { daysOf } from "./days.js";
import { repeatFields } from "./repeat-fields.js";
import { timeFields } from "./time-fields.js";

/**
 * A new meeting is at `start`, or else some time on `day`; an old `meeting` is saved to `route`.
 * Gives the day of what was saved, if anything was.
 */
export async function editMeeting({ meeting, route, start, day }) {
  const parts = [
    textPart(meeting, "title", "Title", h("input", { required: true, autofocus: true })),
  ];
  const times = timeFields(meeting, { start, day });
  const description = textPart(meeting, "description", "Description", h("textarea", { rows: 3 }));
  if (meeting?.occurrence) parts.push(times, description);
  else
    parts.push(times, repeatFields(meeting, times), guests(meeting), description, files(meeting));
  const read = () => Object.assign({}, ...parts.map((part) => part.read()));
  const [before, key] = [read(), newKey()];
  let saved;
  async function onSubmit() {
    for (const part of parts) await part.finish?.();
    const saving = meeting
      ? api.patch(route, changes(before, read()), { key })
      : api.post("/meetings", read(), { key });
    saved = await saving.catch(inPlainWords);
  }
  const title = !meeting
    ? "New meeting"
    : meeting.occurrence
      ? "Edit this occurrence"
      : "Edit meeting";
  const form = h(
    ".meeting-form",
    parts.map((part) => part.element),
  );
  await ask(title, { submit: "Save", onSubmit }, form);
  return saved && daysOf(saved)[0];
}

/** The API names fields as a program knows them. */
function inPlainWords(error) {
  const name = error.field?.replace(/\[\d+]$/, "");
  if (/(^|\.)end$/.test(name) && error.message.includes("later than")) {
    error.message = "The meeting must end after it starts.";
  } else if (name === "repeat.until") error.message = "The last day is before the meeting starts.";
  else if (name === "attendees") error.rename("Attendees");
  throw error;
}

/** Only what was touched is sent, so that nothing changed elsewhere meanwhile is undone. */
function changes(before, after) {
  const differs = (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]);
  const TIMES = ["start", "end", "time_zone", "all_day"];
  const isSent = ([name]) => differs(name) || (TIMES.includes(name) && TIMES.some(differs));
  return Object.fromEntries(Object.entries(after).filter(isSent));
}

function textPart(meeting, name, label, control) {
  control.value = meeting?.[name] ?? "";
  control.dir = "auto";
  return { element: field(label, name, { control }), read: () => ({ [name]: control.value }) };
}

function guests(meeting) {
  const everyone = meeting?.attendees.map((it) => it.address) ?? [];
  let attendees = everyone.filter((address) => address !== meeting.organizer.address);
  const { element, input } = recipientsField("Attendees", attendees, (all) => (attendees = all));
  input.id = "attendees";
  return {
    element: h(".field", h("label", { for: input.id }, "Attendees"), h(".input", element)),
    read: () => ({ attendees }),
  };
}

function files(meeting) {
  const tray = new Tray();
  tray.change({ attachments: meeting?.attachments ?? [] });
  const opener = (onclick) => button("Attach files", { kind: "quiet", icon: "attach", onclick });
  return {
    element: h(".meeting-files", fileList(tray), attachButton(tray, opener)),
    read: () => ({ attachments: tray.fields.attachments.map((it) => it.id) }),
    finish: () => tray.ready(),
  };
}
