// One open chat: its header, its messages, and the box to write in.

import { api, path } from "../core/api.js";
import { bindKeys } from "../core/keys.js";
import { refreshOn } from "../core/live.js";
import { Pages } from "../core/pages.js";
import { go } from "../core/router.js";
import { setTitle } from "../core/title.js";
import { button, iconButton } from "../ui/buttons.js";
import { arrange, fill, h, refill } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { note } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { addPeople, chatMenu, hide, showMembers, toggleMute } from "./actions.js";
import { messageBox } from "./box.js";
import { otherIn, pictureOf, titleOf } from "./names.js";
import { Transcript } from "./transcript.js";

const FURTHEST_MATCH = 1000; // every change fetches again all that is shown

/** `match` is the arrival of a message to open at. */
export async function chatPane(pane, id, match, signal) {
  const route = path`/chats/${id}`;
  const pages = new Pages(`${route}/messages`, { order: "desc" }, signal);
  const [header, foot, earlier] = [h("header.bar"), h(".chat-foot"), h(".earlier")];
  const transcript = new Transcript();
  // Laid out from the bottom, so that it stays at the latest message with no help.
  const scroller = h(".scroll.chat-scroll", { tabindex: 0 }, h("", earlier, transcript.element));
  const box = messageBox(route, { onSent, onEscape: () => pane.focus() });
  let chat;

  function onSent() {
    scroller.scrollTop = 0;
    refresh();
  }

  async function reach(arrival) {
    const find = () => pages.items.find((message) => message.arrival === arrival);
    while (!find() && pages.hasMore && pages.items.length < FURTHEST_MATCH) await pages.extend();
    draw();
    if (!find()) toast("The match is further back than this.");
    return find();
  }

  async function fetchAndDraw() {
    // The chat first: whatever it counts as unread is then among the messages.
    chat = await api.get(route, {}, { signal });
    await pages.refresh();
    signal.throwIfAborted();
    draw();
    markRead().catch(() => {}); // the next change, or return to the tab, tries again
  }

  function draw() {
    const onclick = () => pages.extend().then(draw);
    setTitle(titleOf(chat));
    refill(header, headerOf(chat));
    refill(earlier, pages.hasMore && button("Show earlier messages", { kind: "quiet", onclick }));
    transcript.draw(chat, pages.items.toReversed());
    arrange(foot, [chat.can_write ? box.element : whyClosed(chat)]);
  }

  async function markRead() {
    if (!chat.unread || document.hidden) return;
    const arrivals = pages.items.map((message) => message.arrival);
    await api.patch(route, { read_through: Math.max(0, ...arrivals) });
  }

  const refresh = refreshOn(signal, (change) => change.chat_id === id, fetchAndDraw);
  await fetchAndDraw();
  const found = match && (await reach(match));
  signal.throwIfAborted();
  fill(pane, header, scroller, foot);
  if (found) transcript.reveal(found);
  document.addEventListener("visibilitychange", refresh, { signal });
  bindKeys(signal, {
    r: box.focus,
    u: () => go("/chats"),
    e: () => hide(chat),
    m: () => toggleMute(chat),
  });
  // Not while j and k walk the list, nor where it would raise a keyboard over the messages.
  const isWalking = document.activeElement.matches(".chat-row:focus-visible");
  if (!isWalking && matchMedia("(pointer: fine)").matches) box.focus();
}

function headerOf(chat) {
  const isGroup = chat.type === "group";
  const other = !isGroup && otherIn(chat);
  const detail = isGroup ? plural(chat.members.length, "member") : other.name && other.address;
  const onclick = (event) => chatMenu(event.currentTarget, chat);
  return [
    h(".chat-back", iconButton("back", "Back to chats", { href: "#/chats", shortcut: "u" })),
    pictureOf(chat),
    h(".chat-title.grow", h("h2.clip", h("bdi", titleOf(chat))), h("span.hint.clip", detail)),
    isGroup && iconButton("people", "Members", { onclick: () => showMembers(chat) }),
    isGroup &&
      chat.can_write &&
      iconButton("invite", "Add people", { onclick: () => addPeople(chat) }),
    iconButton("more", "More", { "aria-haspopup": "menu", onclick }),
  ];
}

function whyClosed({ type }) {
  const left = "You have left this group. Any of its members can add you again.";
  const closed = "This chat is closed: they erased their copy, or their account has been deleted.";
  return note("info", type === "group" ? left : closed);
}
