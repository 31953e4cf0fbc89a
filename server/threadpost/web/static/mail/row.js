// One thread in a list, and the marks that it shares with the open thread.

import { isMine } from "../core/session.js";
import { iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { dayAndTime, shortTime } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { avatar, nameOf } from "../ui/people.js";
import { organize } from "./organize.js";

/** The answer of GET /labels, as last seen. */
export let labels = [];

export function setLabels(latest) {
  labels = latest;
  document.querySelectorAll("[data-label]").forEach(paint);
}

export const labelTag = (name) => paint(h("span.tag.label", { "data-label": name }, name));

function paint(element) {
  const color = labels.find((label) => label.name === element.dataset.label)?.color;
  element.style.setProperty("--label", color ?? null);
  return element;
}

export const subjectOf = ({ subject }) => subject.trim() || "(no subject)";

/** Whoever wrote last comes first, unless that was the reader. */
function others({ last_sender: last, members }) {
  const people = [last, ...members.filter((member) => member.address !== last.address)];
  return people.filter((person) => !isMine(person.address));
}

function names(people) {
  const all = people.slice(0, 6).map((it) => nameOf({ ...it, name: it.name || it.known_as }));
  return all.length > 1 ? all.map((name) => name.split(" ")[0]).join(", ") : (all[0] ?? "Me");
}

export function starButton(thread) {
  const onclick = () => organize([thread], { starred: !thread.starred });
  const star = iconButton("star", "Starred", { "aria-pressed": thread.starred, onclick });
  star.classList.add("star");
  return star;
}

export function rowContent(thread, href, onSelect) {
  const people = others(thread);
  const label = `Select ${subjectOf(thread)}`;
  const box = h("input", {
    type: "checkbox",
    "aria-label": label,
    "data-key": "select",
    onclick: onSelect,
  });
  const link = h(
    "a",
    { href, "data-key": "open", draggable: "false" },
    h(
      ".line",
      thread.unread && h("span.unseen", "Unread: "),
      h("span.who.clip", names(people)),
      h("span.grow.hint", thread.message_count > 1 && thread.message_count),
      thread.muted && mark("mute", "Muted"),
      thread.has_attachments && mark("attach", "Has files"),
      when(thread),
    ),
    h(".line", h("span.subject.clip", subjectOf(thread)), thread.labels.slice(0, 2).map(labelTag)),
    h(".snippet.clip", isMine(thread.last_sender.address) && "You: ", thread.snippet),
  );
  return [h("label.pick", avatar(people[0] ?? thread.last_sender), box), link, starButton(thread)];
}

const mark = (name, label) =>
  h("span.mark", { role: "img", "aria-label": label, title: label }, icon(name));

function when({ snoozed_until: until, last_message_at: at }) {
  if (until) return h("time.tag.warning", { datetime: until }, dayAndTime(until));
  return h("time", { datetime: at }, shortTime(at));
}
