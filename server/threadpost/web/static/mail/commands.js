// What can be done to some threads, as buttons and as keys. The list and the thread share them.

import { iconButton } from "../ui/buttons.js";
import { deleteForever, organize } from "./organize.js";
import { isDiscarded } from "./views.js";

const menus = () => import("./menus.js");

async function confirmDeletion(threads) {
  const { confirm } = await import("../ui/dialog.js");
  const text =
    "You will leave, and your copy will be erased. Everyone else keeps theirs. This cannot be undone.";
  const title =
    threads.length === 1
      ? "Delete this thread forever?"
      : `Delete ${threads.length} threads forever?`;
  await confirm(title, text, "Delete forever", () => deleteForever(threads));
}

const patching = (patch, done) => (threads) => organize(threads, patch, done);
const opening = (name) => async (threads, anchor) => (await menus())[name](threads, anchor);
const all = (test) => (threads) => threads.every(test);
const any = (test) => (threads) => threads.some(test);

/** Of the commands with one key, the first that `fits` runs. Those marked `spare` sit in a menu. */
const COMMANDS = [
  {
    key: "e",
    icon: "archive",
    label: "Archive",
    fits: any((it) => it.folder === "inbox" || it.snoozed_until),
    run: patching({ folder: "archive" }, "archived"),
  },
  {
    icon: "inbox",
    label: "Move to Inbox",
    fits: all((it) => it.folder !== "inbox"),
    run: patching({ folder: "inbox" }, "moved to Inbox"),
  },
  {
    key: "#",
    icon: "trash",
    label: "Move to Trash",
    fits: any((it) => !isDiscarded(it)),
    run: patching({ folder: "trash" }, "moved to Trash"),
  },
  {
    key: "#",
    icon: "trash",
    label: "Delete forever",
    fits: all(isDiscarded),
    run: confirmDeletion,
  },
  {
    key: "I",
    icon: "read",
    label: "Mark as read",
    fits: any((it) => it.unread),
    run: patching({ unread: false }),
  },
  {
    key: "U",
    icon: "mail",
    label: "Mark as unread",
    fits: all((it) => !it.unread),
    always: true,
    run: patching({ unread: true }),
  },
  {
    key: "b",
    icon: "clock",
    label: "Snooze",
    fits: all((it) => !isDiscarded(it)),
    run: opening("snoozeMenu"),
  },
  { key: "l", icon: "label", label: "Label", fits: () => true, run: opening("labelMenu") },
  {
    key: "s",
    icon: "star",
    label: "Star",
    spare: true,
    fits: any((it) => !it.starred),
    run: patching({ starred: true }),
  },
  {
    key: "s",
    icon: "star",
    label: "Remove star",
    spare: true,
    fits: all((it) => it.starred),
    run: patching({ starred: false }),
  },
  { key: "m", icon: "mute", label: "Mute", spare: true, fits: any((it) => !it.muted), run: mute },
  {
    key: "m",
    icon: "bell",
    label: "Unmute",
    spare: true,
    fits: all((it) => it.muted),
    run: patching({ muted: false }, "unmuted"),
  },
  {
    key: "v",
    icon: "forward",
    label: "Move to…",
    spare: true,
    fits: () => true,
    run: opening("moveMenu"),
  },
  {
    key: "!",
    icon: "spam",
    label: "Report spam",
    spare: true,
    fits: any((it) => it.folder !== "spam"),
    run: patching({ folder: "spam" }, "moved to Spam"),
  },
];

function mute(threads) {
  const filing = threads.every((thread) => thread.folder === "inbox") && { folder: "archive" };
  return organize(
    threads,
    { muted: true, ...filing },
    "muted. Replies will stay out of your Inbox",
  );
}

const keyName = (key) => key && (/[A-Z]/.test(key) ? `Shift ${key}` : key.toUpperCase());

/** Buttons for `threads`. `extras` are more items for the menu. */
export function commandButtons(threads, extras = []) {
  const fitting = COMMANDS.filter((command) => command.fits(threads));
  const buttons = fitting
    .filter((it) => !it.spare)
    .map(({ icon, label, key, run }) => {
      const onclick = (event) => run(threads, event.currentTarget);
      return iconButton(icon, label, { shortcut: keyName(key), onclick });
    });
  async function onclick({ currentTarget: anchor }) {
    const item = ({ icon, label, key, run }) => ({
      icon,
      label,
      detail: keyName(key),
      run: () => run(threads, anchor),
    });
    (await import("../ui/menu.js")).menu(anchor, "More", [
      ...fitting.filter((it) => it.spare).map(item),
      ...extras,
    ]);
  }
  return [buttons, iconButton("more", "More", { "aria-haspopup": "menu", onclick })];
}

/** Bindings for `bindKeys`. `target()` gives {threads, anchor} at the time of the key press. */
export function commandKeys(target) {
  function press(key) {
    const { threads, anchor } = target();
    if (threads.length === 0) return;
    return COMMANDS.find((it) => it.key === key && (it.always || it.fits(threads)))?.run(
      threads,
      anchor,
    );
  }
  return Object.fromEntries(
    COMMANDS.filter((it) => it.key).map(({ key }) => [key, () => press(key)]),
  );
}
