// Who is on a thread, and joining and leaving it.

import { api, newKey, path } from "../core/api.js";
import { loadPart } from "../core/parts.js";
import { isMine, me } from "../core/session.js";
import { ask, confirm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { listOf, plural } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { avatar, domainOf, nameOf } from "../ui/people.js";
import { note } from "../ui/states.js";
import { toast } from "../ui/toast.js";

const RECIPIENTS = {
  load: () => import("../compose/recipients.js"),
  styles: ["compose/recipients.css"],
};
const MOST_NAMED = 4;

/** The content of a <details>. */
export function membersPanel({ members }) {
  const ordered = members.toSorted((one, other) => isMine(one.address) - isMine(other.address));
  const byDomain = Map.groupBy(ordered, (member) => domainOf(member.address));
  const names = ordered
    .slice(0, MOST_NAMED)
    .map((member) => (isMine(member.address) ? "you" : nameOf(member)));
  if (ordered.length > MOST_NAMED) names.push(plural(ordered.length - MOST_NAMED, "other"));
  const domains =
    byDomain.size > 3 ? plural(byDomain.size, "Domain") : [...byDomain.keys()].join(", ");
  const summary = h(
    "summary",
    { "data-key": "members" },
    h("span.faces", ordered.slice(0, MOST_NAMED).map(avatar)),
    h(
      "span.clip",
      listOf(names).replace(/^you$/, "Only you") || "Nobody is left",
      domains && ` · ${domains}`,
    ),
    icon("down"),
  );
  return [summary, h(".domains", [...byDomain].map(domainGroup))];
}

function domainGroup([domain, members]) {
  const isHome = domain === domainOf(me.address);
  const title = h("h3.line", icon("globe"), domain, isHome && h("span.tag", "Your Domain"));
  return h("section", title, h("ul.plain-list", members.map(memberLine)));
}

function memberLine(member) {
  const { name, address, known_as: knownAs } = member;
  const detail = [name && h(".hint", address), knownAs && h(".hint", `Invited as ${knownAs}`)];
  return h("li.line", avatar(member), h(".grow", h("bdi", nameOf(member)), detail));
}

export async function invite(thread) {
  let key;
  const recipients = (await loadPart(RECIPIENTS))("People to invite", [], () => (key = newKey()));
  async function onSubmit() {
    const addresses = recipients.finish();
    await api
      .post(path`/threads/${thread.id}/members`, { addresses }, { key })
      .catch(recipients.explain);
    toast(`Invited ${listOf(addresses)}`);
  }
  const warning =
    "They will see the whole thread, from its first message, with every file. Nobody can remove them afterwards.";
  await ask(
    "Invite people",
    { submit: "Invite", onSubmit },
    h(".input", recipients.element),
    note("warning", warning),
  );
}

export function confirmLeaving(thread) {
  const { address } = thread.members.find((member) => isMine(member.address)) ?? me;
  const text =
    "You keep what has arrived so far, and get nothing new. The others will see that you left, and any of them can invite you back.";
  return confirm("Leave this thread?", text, "Leave", () =>
    api.delete(path`/threads/${thread.id}/members/${address}`),
  );
}
