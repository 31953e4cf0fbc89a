// The chats, latest first, or those that a search finds.

import { path } from "../core/api.js";
import { bindKeys } from "../core/keys.js";
import { altersChats, refreshOn } from "../core/live.js";
import { Pages } from "../core/pages.js";
import { go } from "../core/router.js";
import { isMine } from "../core/session.js";
import { button, iconButton } from "../ui/buttons.js";
import { fill, h, refill } from "../ui/dom.js";
import { fullTime, shortTime } from "../ui/format.js";
import { select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { drawerButton } from "../ui/layout.js";
import { nameOf } from "../ui/people.js";
import { empty, failure, loading } from "../ui/states.js";
import { newChat } from "./actions.js";
import { pictureOf, titleOf } from "./names.js";

const FOLDERS = [
  ["shown", "Recent"],
  ["hidden", "Hidden"],
  ["blocked", "From blocked people"],
];
const NOTHING = {
  shown: ["No chats yet", "Press the plus, or n, to start one."],
  hidden: ["No hidden chats", "A chat that you hide waits here until its next message."],
  blocked: ["Nothing from blocked people", "Their chats come here, and they get no receipts."],
};

export function chatList(signal) {
  const naming = { placeholder: "Search chats", "aria-label": "Search chats" };
  const onkeydown = (event) => event.key === "Escape" && input.blur();
  const input = h("input.bare-input.grow", { type: "search", ...naming, oninput, onkeydown });
  const folder = select(FOLDERS, "shown", { "aria-label": "Which chats", onchange: load });
  const body = h(".scroll", loading());
  let pages, openId, typing;

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(load, 200);
  }

  async function load() {
    const q = input.value.trim().toWellFormed();
    folder.hidden = Boolean(q);
    pages = new Pages("/chats", q ? { q } : { folder: folder.value }, signal);
    await refresh().catch((error) => signal.aborted || fill(body, failure(error, load)));
  }

  async function refresh() {
    const asked = pages;
    await asked.refresh();
    if (asked === pages) draw();
  }

  function draw() {
    if (pages.items.length === 0) {
      const notFound = ["Nothing found", "No message in your chats matches that."];
      return fill(body, empty("chat", ...(folder.hidden ? notFound : NOTHING[folder.value])));
    }
    const onclick = () => pages.extend().then(draw);
    const rows = pages.items.map((chat) => h("li", row(chat)));
    const more = pages.hasMore && button("Show more", { kind: "quiet", onclick });
    refill(body, h("ul.plain-list.chat-rows", { "aria-label": "Chats" }, rows), more);
    markOpen(openId);
  }

  function markOpen(id) {
    openId = id;
    for (const link of body.querySelectorAll(".chat-row"))
      link.ariaCurrent = link.dataset.key === id ? "true" : null;
  }

  function step(by) {
    const links = [...body.querySelectorAll(".chat-row")];
    const focused = links.indexOf(document.activeElement);
    const at = focused >= 0 ? focused : links.findIndex((link) => link.ariaCurrent);
    const next = links[Math.max(0, at + by)];
    next?.focus();
    if (next && openId) go(next.hash.slice(1));
  }

  bindKeys(signal, { j: () => step(1), k: () => step(-1), "/": () => input.focus() });
  refreshOn(signal, altersChats, refresh);
  load();
  const search = h(".search.grow", { role: "search" }, icon("search"), input);
  const add = iconButton("plus", "New chat", { shortcut: "n", onclick: newChat });
  const element = h(
    "section.list-pane",
    { "aria-label": "Chats" },
    h("header.bar", drawerButton(), search, add),
    h(".list-bar", h("h1.grow", "Chats"), folder),
    body,
  );
  return { element, markOpen };
}

function row(chat) {
  const at = chat.match?.sent_at ?? chat.active_at;
  const badge = h(
    `span.badge${chat.muted ? ".muted" : ""}${chat.unread_count ? "" : ".dot"}`,
    chat.unread_count > 0 && chat.unread_count.toLocaleString(),
    h("span.unseen", " unread"),
  );
  return h(
    chat.unread ? "a.chat-row.unread" : "a.chat-row",
    { href: path`#/chats/${chat.id}` + (chat.match ? `@${chat.match.arrival}` : ""), "data-key": chat.id },
    pictureOf(chat),
    h(
      ".grow",
      h(
        ".line",
        h("bdi.title.clip.grow", titleOf(chat)),
        h("time.hint", { datetime: at, title: fullTime(at) }, shortTime(at)),
      ),
      h(
        ".line",
        h("span.hint.clip.grow", preview(chat)),
        chat.muted && h("span.line", { role: "img", "aria-label": "Muted" }, icon("mute")),
        chat.unread && badge,
      ),
    ),
  );
}

function preview(chat) {
  const { sender = chat.last_sender, snippet } = chat.match ?? chat;
  if (!sender) return "No messages yet";
  const who = isMine(sender.address) ? "You" : chat.type === "group" && nameOf(sender);
  return [who && [h("bdi", who), ": "], snippet || "A file"];
}
