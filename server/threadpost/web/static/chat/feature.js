import { api, path } from "../core/api.js";
import { bindKeys } from "../core/keys.js";
import { onChangesOnce, refreshOn } from "../core/live.js";
import { preferences } from "../core/preferences.js";
import { go } from "../core/router.js";
import { navigationLink, setCount } from "../ui/layout.js";
import { nameOf } from "../ui/people.js";

const styles = [
  "chat/list.css",
  "chat/pane.css",
  "thread/thread.css",
  "thread/members.css",
  "thread/attachments.css",
  "compose/compose.css",
  "compose/recipients.css",
];

/** Whether a change can alter the list of chats. A receipt cannot. */
export const altersList = ({ type }) => /^chat(\.(?!read)|_message\.created)/.test(type);

function link() {
  const element = navigationLink({ route: "/chats", icon: "chat", label: "Chats" });
  const count = async () => setCount(element, (await api.get("/chats/counts")).unread);
  refreshOn(null, altersList, count)();
  return element;
}

async function notify(id) {
  const chat = await api.get(path`/chats/${id}`);
  if (!chat.unread_count) return;
  const title = chat.name ?? nameOf(chat.last_sender);
  new Notification(title, { body: chat.snippet, tag: id }).onclick = () => {
    focus();
    go(path`/chats/${id}`);
  };
}

function start() {
  bindKeys(null, { "g c": () => go("/chats") });
  onChangesOnce(null, (items) => {
    const isAllowed = globalThis.Notification?.permission === "granted";
    if (!isAllowed || !preferences().desktopNotifications || document.hasFocus()) return;
    const latest = items.findLast((item) => item.notify && item.chat_id);
    if (latest) notify(latest.chat_id).catch(() => {});
  });
}

export default {
  order: 20,
  screens: [{ path: "/chats/:chat?", detail: "chat", load: () => import("./screen.js"), styles }],
  navigation: [link],
  start: [start],
  shortcuts: {
    Chat: {
      "g c": "Go to Chats",
      n: "New chat",
      r: "Write in the open chat",
      Enter: "Send",
      "Shift Enter": "New line",
      Esc: "Leave the message box",
    },
  },
};
