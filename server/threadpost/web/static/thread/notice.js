// A change of membership, as one quiet line.

import { isMine } from "../core/session.js";
import { h } from "../ui/dom.js";
import { fullTime, listOf, shortTimeWithHour } from "../ui/format.js";
import { icon } from "../ui/icons.js";

export function noticeLine({ sender, change, body, sent_at: at }) {
  const who = (address) => (isMine(address) ? "you" : address);
  const everyone = (addresses) => listOf(addresses.map(who));
  const { moved = [] } = change ?? {};
  const isHalfOfAMove = (address) =>
    moved.some(({ from, to }) => address === from || address === to);
  const [added, left, refused] = ["added", "left", "refused"].map((kind) =>
    (change?.[kind] ?? []).filter((it) => !isHalfOfAMove(it)),
  );
  const invited = added.filter((address) => address !== sender.address);
  const sentences = [
    added.includes(sender.address) && `${who(sender.address)} joined`,
    invited.length > 0 && `${who(sender.address)} invited ${everyone(invited)}`,
    left.length > 0 && `${everyone(left)} left`,
    refused.length > 0 && `${everyone(refused)} could not be added`,
    ...moved.map(({ from, to }) => `${from} is now ${to}`),
  ].filter(Boolean);
  const text = sentences.map((it) => it.replace(/^you /, "You ")).join(". ") || body;
  const time = h("time", { datetime: at, title: fullTime(at) }, shortTimeWithHour(at));
  return h(
    "p.notice",
    icon(added.length > 0 ? "invite" : left.length > 0 ? "leave" : "people"),
    h("span.grow", text),
    time,
  );
}
