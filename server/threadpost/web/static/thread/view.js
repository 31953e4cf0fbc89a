// One open thread: its commands, its people, its messages and the place to reply.

import { api, path } from "../core/api.js";
import { bindKeys } from "../core/keys.js";
import { refreshOn } from "../core/live.js";
import { Pages } from "../core/pages.js";
import { go } from "../core/router.js";
import { setTitle } from "../core/title.js";
import { commandButtons } from "../mail/commands.js";
import { announce, onOrganized } from "../mail/organize.js";
import { labelTag, starButton, subjectOf } from "../mail/row.js";
import { button, iconButton } from "../ui/buttons.js";
import { fill, h, refill } from "../ui/dom.js";
import { dayAndTime } from "../ui/format.js";
import { empty } from "../ui/states.js";
import { confirmLeaving, invite, membersPanel } from "./members.js";
import { MessageList } from "./messages.js";
import { replyArea } from "./reply.js";

/** Shows the thread in `reader` until `signal` aborts. Gives a function for its latest state. */
export default async function showThread(reader, id, view, signal) {
  const route = path`/threads/${id}`;
  const pages = new Pages(`${route}/messages`, { order: "desc" }, signal);
  const [bar, heading, members] = [h("header.bar"), h(".thread-heading"), h("details.members")];
  const messages = new MessageList(pages, signal);
  const reply = replyArea(id, () => messages.latest, signal);
  const column = h(".thread", heading, members, messages.element, reply.element);
  const scroller = h(".scroll", { tabindex: -1 }, column);
  const close = () => go(view.route);
  let [thread, readThrough] = [null, 0];

  function draw(latest) {
    if (JSON.stringify(latest) === JSON.stringify(thread)) return;
    thread = latest;
    setTitle(subjectOf(thread));
    refill(bar, toolbar(thread, view));
    refill(
      heading,
      h("h2.grow", { dir: "auto" }, subjectOf(thread), " ", tags(thread)),
      starButton(thread),
    );
    refill(members, membersPanel(thread));
    reply.follow(thread);
  }

  function markRead() {
    if (document.hidden || !thread || messages.lastArrival <= readThrough) return;
    readThrough = messages.lastArrival;
    if (!thread.unread && !pages.items.some((message) => message.unread)) return;
    announce([{ ...thread, unread: false }]);
    reportRead().catch(() => (readThrough = 0));
  }

  async function reportRead() {
    const { unread } = await api.patch(route, { read_through: readThrough });
    // An old message that arrived late may lie in the part that is not fetched.
    if (unread && pages.hasMore && !signal.aborted) await api.patch(route, { unread: false });
  }

  async function refresh() {
    try {
      const [latest] = await Promise.all([api.get(route, {}, { signal }), pages.refresh()]);
      signal.throwIfAborted();
      draw(latest);
      messages.draw();
      if (!scroller.isConnected) mount();
      markRead();
    } catch (error) {
      if (error.status !== 404) throw error;
      thread = null;
      fill(reader, missing(view));
    }
  }

  function mount() {
    fill(reader, bar, scroller);
    messages.revealFirstUnread();
    if (!document.activeElement.closest("input, [contenteditable], dialog")) scroller.focus();
  }

  onOrganized(signal, (threads) => {
    const latest = threads.find((it) => it.id === id);
    if (latest && thread) isPutAway(thread, latest, view) ? close() : draw(latest);
  });
  bindKeys(signal, {
    u: close,
    n: () => messages.step(1),
    p: () => messages.step(-1),
    ";": () => messages.expandAll(),
  });
  document.addEventListener("visibilitychange", markRead, { signal });
  refreshOn(signal, (item) => item.thread_id === id && !item.type.startsWith("draft."), refresh);
  await refresh();
  return () => thread;
}

/** Whether what the person just did means that they are done with the thread. */
function isPutAway(before, after, view) {
  const hasMoved = after.folder !== before.folder || after.snoozed_until !== before.snoozed_until;
  return after.deleted || (after.unread && !before.unread) || (hasMoved && !view.holds(after));
}

function toolbar(thread, view) {
  const leave = { label: "Leave thread…", icon: "leave", run: () => confirmLeaving(thread) };
  const back = iconButton("back", `Back to ${view.title}`, {
    shortcut: "U",
    href: `#${view.route}`,
  });
  return [
    h(".back", back),
    commandButtons([thread], thread.can_reply ? ["-", leave] : []),
    h(".grow"),
    thread.can_reply &&
      button("Invite", { kind: "quiet", icon: "invite", onclick: () => invite(thread) }),
  ];
}

function tags({ labels, muted, imported, snoozed_until: until }) {
  return [
    labels.map(labelTag),
    muted && h("span.tag", "Muted"),
    imported && h("span.tag", "Imported"),
    until && h("span.tag.warning", `Snoozed until ${dayAndTime(until)}`),
  ];
}

function missing(view) {
  const text = "It may have been deleted, or the link may be for another account.";
  return empty(
    "search",
    "This thread is not here",
    text,
    button(`Back to ${view.title}`, { href: `#${view.route}` }),
  );
}
