// Keeps the sidebar's counts and labels up to date.

import { api, path } from "../core/api.js";
import { altersChats, altersMeetings, altersThreads, refreshOn } from "../core/live.js";
import { setUnreadInTitle } from "../core/title.js";
import { setLabels } from "../mail/row.js";
import { refill } from "../ui/dom.js";
import { navigationLink, setCount } from "../ui/layout.js";

const altersDrafts = ({ type }) => /^draft\.(created|deleted)/.test(type);

export function keepCounts(sidebar) {
  const show = (route, count) => setCount(sidebar.querySelector(`[data-key="${route}"]`), count);

  async function countThreads() {
    const [folders, labels] = await Promise.all([api.get("/folders"), api.all("/labels")]);
    const unread = Object.fromEntries(folders.items.map((folder) => [folder.id, folder.unread]));
    show("/inbox", unread.inbox);
    show("/spam", unread.spam);
    setUnreadInTitle(unread.inbox);
    refill(sidebar.querySelector(".label-links"), labels.map(labelLink));
    setLabels(labels);
  }
  const counting = (route, source, name) => async () => show(route, (await api.get(source))[name]);

  refreshOn(null, altersThreads, countThreads)();
  refreshOn(null, altersDrafts, counting("/drafts", "/folders/drafts", "total"))();
  refreshOn(null, altersChats, counting("/chats", "/chats/counts", "unread"))();
  refreshOn(null, altersMeetings, counting("/meetings", "/meetings/counts", "invitations"))();
}

function labelLink({ name, unread }) {
  const link = navigationLink({ route: path`/label/${name}`, icon: "label", label: name });
  link.dataset.label = name;
  setCount(link, unread);
  return link;
}
