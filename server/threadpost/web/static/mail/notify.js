// Desktop notifications, for someone who turned them on and is looking elsewhere.

import { api, path } from "../core/api.js";
import { onChangesOnce } from "../core/live.js";
import { preferences } from "../core/preferences.js";
import { go } from "../core/router.js";
import { nameOf } from "../ui/people.js";

const MOST_AT_ONCE = 3;

export function notifyOfNewMail() {
  onChangesOnce(null, (items) => {
    const isWanted =
      preferences().desktopNotifications && globalThis.Notification?.permission === "granted";
    if (!isWanted || document.hasFocus()) return;
    const news = items.filter((item) => item.notify && /^(thread|message)\./.test(item.type));
    [...new Set(news.map((item) => item.thread_id))]
      .slice(-MOST_AT_ONCE)
      .forEach((id) => notify(id).catch(() => {}));
  });
}

async function notify(id) {
  const thread = await api.get(path`/threads/${id}`);
  if (!thread.unread) return;
  const notification = new Notification(nameOf(thread.last_sender), {
    body: thread.subject,
    tag: id,
  });
  notification.onclick = () => {
    focus();
    go(path`/inbox/${id}`);
  };
}
