// The commands that ask where or until when.

import { api, path } from "../core/api.js";
import { go } from "../core/router.js";
import { confirm } from "../ui/dialog.js";
import { dayAndTime } from "../ui/format.js";
import { menu } from "../ui/menu.js";
import { timeMenu } from "../ui/time-menu.js";
import { editLabel } from "./labels.js";
import { organize } from "./organize.js";
import { labels } from "./row.js";
import { FOLDERS } from "./views.js";

export function snoozeMenu(threads, anchor) {
  const snooze = (time) =>
    organize(threads, { snoozed_until: time }, `snoozed until ${dayAndTime(time)}`);
  const wake = () =>
    organize(
      threads.filter((it) => it.snoozed_until),
      { snoozed_until: null },
      "back in your Inbox",
    );
  const extras = threads.some((it) => it.snoozed_until)
    ? [{ label: "Unsnooze", icon: "inbox", run: wake }]
    : [];
  timeMenu(anchor, "Snooze until", snooze, extras);
}

export function labelMenu(threads, anchor) {
  const add = (name) => organize(threads, { add_labels: [name] }, `labelled ${name}`);
  const remove = (name) =>
    organize(threads, { remove_labels: [name] }, `no longer labelled ${name}`);
  function item({ name }) {
    const checked = threads.every((thread) => thread.labels.includes(name));
    return { label: name, icon: "label", checked, run: () => (checked ? remove : add)(name) };
  }
  const create = { label: "New label…", icon: "plus", run: () => editLabel(null, add) };
  menu(anchor, "Label", [...labels.map(item), labels.length > 0 && "-", create]);
}

export function moveMenu(threads, anchor) {
  const places = FOLDERS.filter(({ id }) => ["inbox", "archive", "spam", "trash"].includes(id));
  const move = (folder, title) => () => organize(threads, { folder }, `moved to ${title}`);
  menu(
    anchor,
    "Move to",
    places.map(({ id, title, icon }) => ({ label: title, icon, run: move(id, title) })),
  );
}

export function labelOptions(name, anchor) {
  const label = labels.find((it) => it.name === name) ?? { name };
  const follow = (newName) => go(path`/label/${newName}`, { replace: true });
  async function remove() {
    await api.delete(path`/labels/${name}`);
    go("/inbox", { replace: true });
  }
  const text = "Its threads are kept, without the label.";
  menu(anchor, "Label options", [
    { label: "Edit label…", icon: "compose", run: () => editLabel(label, follow) },
    {
      label: "Delete label…",
      icon: "trash",
      run: () => confirm(`Delete “${name}”?`, text, "Delete label", remove),
    },
  ]);
}

export function confirmEmptying({ id, title }) {
  const text =
    "You will leave every thread in it, and your copies will be erased. This cannot be undone.";
  return confirm(`Empty ${title}?`, text, "Delete forever", () => api.post(`/folders/${id}/empty`));
}
