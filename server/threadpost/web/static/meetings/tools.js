// What can be done to a meeting from its dialog, besides answering.

import { api, newKey, path, request } from "../core/api.js";
import { button, iconButton } from "../ui/buttons.js";
import { confirm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { menu } from "../ui/menu.js";
import { toast } from "../ui/toast.js";
import { editMeeting } from "./editor.js";
import { titleOf } from "./words.js";

/** `element` is the dialog. */
export function tools(meeting, series, element) {
  const route = path`/meetings/${meeting.id}`;
  async function hide() {
    await api.delete(route);
    element.close();
    toast("Hidden until it next changes. Nobody is told.", {
      undo: () => api.post(`${route}/unhide`),
    });
  }
  async function erase() {
    element.close();
    await api.delete(route, undefined, { query: { erase: true } });
  }
  const warning =
    "Whatever is still to come is cancelled for everyone, and your copy is erased with its files. This cannot be undone.";
  const choose = ({ currentTarget }) =>
    menu(currentTarget, "Remove", [
      { label: "Hide from my calendar", run: hide },
      {
        label: "Delete forever…",
        run: () => confirm("Delete this meeting forever?", warning, "Delete forever", erase),
      },
    ]);
  return h(
    ".actions",
    meeting.is_organizer && organizing(meeting, series),
    h(".grow"),
    iconButton("download", "Download for a calendar app", { onclick: () => download(meeting) }),
    meeting.is_organizer
      ? iconButton("trash", "Hide or delete", { "aria-haspopup": "menu", onclick: choose })
      : iconButton("trash", "Hide from my calendar", { onclick: hide }),
  );
}

function organizing(meeting, series) {
  const { id, occurrence } = meeting;
  const routeOf = (it) =>
    it.occurrence ? path`/meetings/${id}/occurrences/${occurrence}` : path`/meetings/${id}`;
  const setStatus = (it, status) => api.patch(routeOf(it), { status }, { key: newKey() });
  if (meeting.status === "cancelled") {
    const cancelled = series.status === "cancelled" ? series : meeting;
    return button("Restore", { onclick: () => setStatus(cancelled, "confirmed") });
  }
  const forWhich = (label, run) => (event) =>
    occurrence
      ? menu(event.currentTarget, label, [
          { label: "This occurrence", run: () => run(meeting) },
          { label: "The whole series", run: () => run(series) },
        ])
      : run(series);
  const edit = (it) => editMeeting({ meeting: it, route: routeOf(it) });
  const cancel = (it) =>
    confirm(
      `Cancel this ${it.occurrence ? "occurrence" : "meeting"}?`,
      "Everyone who is invited will see it as cancelled.",
      "Yes, cancel it",
      () => setStatus(it, "cancelled"),
    );
  return [
    button("Edit", { icon: "compose", onclick: forWhich("Edit", edit) }),
    button("Cancel meeting", { kind: "quiet", onclick: forWhich("Cancel", cancel) }),
  ];
}

async function download(meeting) {
  const file = await (await request("GET", path`/meetings/${meeting.id}.ics`)).blob();
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${titleOf(meeting)}.ics` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
