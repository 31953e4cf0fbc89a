// Desktop notifications, for someone who turned them on and is looking elsewhere.

import { api, path } from "../core/api.js";
import { onChangesOnce } from "../core/live.js";
import { preferences } from "../core/preferences.js";
import { go } from "../core/router.js";
import { nameOf } from "../ui/people.js";

const MOST_AT_ONCE = 3;

/** By the field of a change that names it, what to say of something, if it is still news. */
const WORDING = {
  async thread_id(id) {
    const { unread, last_sender: sender, subject } = await api.get(path`/threads/${id}`);
    return unread && { title: nameOf(sender), body: subject, route: path`/inbox/${id}` };
  },
  async chat_id(id) {
    const route = path`/chats/${id}`;
    const { unread_count: unread, name, last_sender: sender, snippet } = await api.get(route);
    return unread && { title: name ?? nameOf(sender), body: snippet, route };
  },
  async meeting_id(id) {
    const { title, organizer, status, revision } = await api.get(path`/meetings/${id}`);
    const verb = status === "cancelled" ? "Cancelled" : revision > 1 ? "Updated" : "Invitation";
    const route = path`/meetings/show/${id}`;
    return { title: `${verb}: ${title}`, body: organizer.address, route };
  },
};

export function notifyOfNews() {
  onChangesOnce(null, (items) => {
    const isAllowed = globalThis.Notification?.permission === "granted";
    if (!isAllowed || !preferences().desktopNotifications || document.hasFocus()) return;
    for (const [field, word] of Object.entries(WORDING)) {
      const ids = new Set(items.filter((it) => it.notify && it[field]).map((it) => it[field]));
      for (const id of [...ids].slice(-MOST_AT_ONCE)) notify(id, word).catch(() => {});
    }
  });
}

async function notify(id, word) {
  const news = await word(id);
  if (!news) return;
  new Notification(news.title, { body: news.body, tag: id }).onclick = () => {
    focus();
    go(news.route);
  };
}
