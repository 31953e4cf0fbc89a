// Where the author's message has got to, for each recipient.

import { h } from "../ui/dom.js";
import { listOf } from "../ui/format.js";
import { icon } from "../ui/icons.js";

const STATES = {
  failed: { tone: "bad", icon: "alert", text: "Not delivered to" },
  delayed: { tone: "warning", icon: "clock", text: "Delayed, and still trying, to" },
  queued: { tone: "plain", icon: "clock", text: "On its way to" },
  invited: { tone: "plain", icon: "mail", text: "Invitation emailed. The message waits at" },
  delivered: { tone: "plain", icon: "check", text: "Delivered to" },
};

const REASONS = {
  unknown_recipient: "nobody has that address",
  no_recipients: "nobody has that address",
  not_federated: "no Threadpost Domain runs there",
  peer_not_allowed: "that Domain is not allowed to exchange mail with yours",
  too_large: "it is larger than that Domain accepts",
  timed_out: "that Domain has not answered",
  opted_out: "they declined the invitation, or never took it up",
  dropped: "your Domain’s operator removed it from the queue",
};

export function deliveryStates(delivery) {
  return Object.entries(STATES).map(([state, look]) => {
    const recipients = delivery.filter((recipient) => recipient.state === state);
    const groups = Map.groupBy(recipients, ({ error }) => state === "failed" && error);
    return [...groups].map(([error, group]) => {
      const reason = error && `: ${REASONS[error] ?? error.replaceAll("_", " ")}`;
      return h(
        `p.${look.tone}`,
        icon(look.icon),
        h("span", `${look.text} ${listOf(group.map((it) => it.address))}`, reason),
      );
    });
  });
}
