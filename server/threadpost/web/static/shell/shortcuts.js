import { dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

const GROUPS = {
  "Move around": {
    j: "Older thread",
    k: "Newer thread",
    o: "Open",
    u: "Back to the list",
    n: "Next message",
    p: "Previous message",
    ";": "Expand all messages",
    "/": "Search",
  },
  "Go to": {
    "g i": "Inbox",
    "g s": "Starred",
    "g b": "Snoozed",
    "g t": "Sent",
    "g d": "Drafts",
    "g a": "Archive",
  },
  Write: {
    c: "Compose",
    r: "Reply",
    f: "Forward",
    "Ctrl Enter": "Send",
    "Ctrl K": "Add a link",
    Esc: "Close, keeping the draft",
  },
  Organize: {
    e: "Archive",
    "#": "Move to Trash",
    "!": "Report spam",
    s: "Star",
    b: "Snooze",
    l: "Label",
    v: "Move to",
    m: "Mute",
    "Shift I": "Mark as read",
    "Shift U": "Mark as unread",
    z: "Undo",
  },
  Select: {
    x: "This thread",
    "* a": "All",
    "* n": "None",
    "* r": "Read",
    "* u": "Unread",
    "* s": "Starred",
  },
  Chat: {
    "g c": "Go to Chats",
    n: "New chat",
    r: "Write in the open chat",
    Enter: "Send",
    "Shift Enter": "New line",
    Esc: "Leave the message box",
  },
  Meetings: {
    "g m": "Go to meetings",
    c: "New meeting",
    t: "Today",
    j: "Later",
    k: "Earlier",
    w: "Week",
    a: "Agenda",
  },
};

export default function showShortcuts() {
  const line = ([keys, meaning]) =>
    h(
      "",
      h("dt", meaning),
      h(
        "dd",
        keys.split(" ").map((it) => h("kbd", it)),
      ),
    );
  const group = ([title, keys]) =>
    h("section", h("h3", title), h("dl", Object.entries(keys).map(line)));
  const groups = h(".shortcuts", Object.entries(GROUPS).map(group));
  dialog("Keyboard shortcuts", groups).classList.add("wide");
}
