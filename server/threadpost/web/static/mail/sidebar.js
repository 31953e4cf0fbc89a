// Folders and labels with their counts, kept up to date.

import { api, path } from "../core/api.js";
import { refreshOn } from "../core/live.js";
import { setUnreadInTitle } from "../core/title.js";
import { iconButton } from "../ui/buttons.js";
import { h, refill } from "../ui/dom.js";
import { navigationLink, setCount } from "../ui/layout.js";
import { FOLDERS } from "./views.js";

/** The answer of GET /labels, as last seen. */
export let labels = [];

export function labelTag(name) {
  const tag = h("span.tag.label", { "data-label": name }, name);
  paint(tag);
  return tag;
}

function paint(element) {
  const color = labels.find((label) => label.name === element.dataset.label)?.color;
  element.style.setProperty("--label", color ?? null);
}

export function sidebar() {
  const link = ({ id, icon, title }) => [
    id,
    navigationLink({ route: `/${id}`, icon, label: title }),
  ];
  const links = Object.fromEntries(FOLDERS.map(link));
  const labelLinks = h("");

  async function countThreads() {
    const [folders, found] = await Promise.all([api.get("/folders"), api.all("/labels")]);
    const unread = Object.fromEntries(folders.items.map((folder) => [folder.id, folder.unread]));
    setCount(links.inbox, unread.inbox);
    setCount(links.spam, unread.spam);
    setUnreadInTitle(unread.inbox);
    labels = found;
    refill(labelLinks, labels.map(labelLink));
    document.querySelectorAll("[data-label]").forEach(paint);
  }
  const countDrafts = async () => setCount(links.drafts, (await api.get("/folders/drafts")).total);
  refreshOn(null, ({ type }) => /^(thread|label)\.|^message\.created/.test(type), countThreads)();
  refreshOn(null, ({ type }) => /^draft\.(created|deleted)/.test(type), countDrafts)();

  const onclick = async () => (await import("./labels.js")).editLabel();
  const heading = h(
    ".heading.line",
    h("span.grow", "Labels"),
    iconButton("plus", "New label", { onclick }),
  );
  return [h("", Object.values(links)), h(".labels", heading, labelLinks)];
}

function labelLink({ name, unread }) {
  const link = navigationLink({
    route: path`/label/${name}`,
    icon: "label",
    label: name,
    count: unread,
  });
  link.dataset.label = name;
  return link;
}
