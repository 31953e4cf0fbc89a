// A chat's messages, oldest first. Those that have not changed keep their elements.

import { isMine } from "../core/session.js";
import { attachments } from "../thread/attachments.js";
import { deliveryStates } from "../thread/delivery.js";
import { noticeLine } from "../thread/notice.js";
import { textBody } from "../thread/text-body.js";
import { dialog } from "../ui/dialog.js";
import { arrange, h, refill } from "../ui/dom.js";
import { dateWithYear, fullTime, listOf, timeOfDay } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { avatar, nameOf } from "../ui/people.js";
import { note } from "../ui/states.js";

const LONGEST_PAUSE_IN_A_RUN_MS = 5 * 60_000;

export class Transcript {
  element = h(".transcript", { role: "log", "aria-label": "Messages" });
  #made = new Map();
  #firstUnread;

  draw(chat, all) {
    // The notices of a direct chat would only repeat its failures, or what its foot says.
    const messages = all.filter((it) => chat.type === "group" || !it.change);
    const [before, nodes] = [this.#made, []];
    const put = (key, make) => {
      this.#made.set(key, before.get(key) ?? make());
      nodes.push(this.#made.get(key));
      return nodes.at(-1);
    };
    if (before.size === 0) this.#firstUnread = messages.find((it) => it.unread)?.id;
    this.#made = new Map();
    const members = new Set(chat.members.map((member) => member.address));
    let day;
    messages.forEach((message, at) => {
      if (!message.failure && day !== (day = dateWithYear(message.sent_at)))
        put(`day ${message.id}`, () => h("p.divider", dayName(message.sent_at)));
      if (message.id === this.#firstUnread) put("new", () => h("p.divider.new", "New"));
      const element = put(message.id, () => entry(message, chat));
      if (message.kind !== "message") return;
      const endsRun = !continues(message, messages[at + 1]);
      element.classList.toggle("continued", continues(messages[at - 1], message));
      refill(element.querySelector(".said-foot"), footOf(message, members, endsRun));
    });
    if (messages.length === 0) put("empty", () => h("p.divider", "No messages yet. Say hello."));
    arrange(this.element, nodes);
  }

  reveal(message) {
    const element = this.#made.get(message.id);
    element?.classList.add("found");
    element?.scrollIntoView({ block: "center" });
  }
}

function dayName(time) {
  const day = dateWithYear(time);
  return day === dateWithYear(Date.now()) ? "Today" : day;
}

const continues = (earlier, later) =>
  earlier?.kind === "message" &&
  later?.kind === "message" &&
  earlier.sender.address === later.sender.address &&
  new Date(later.sent_at) - new Date(earlier.sent_at) < LONGEST_PAUSE_IN_A_RUN_MS;

function entry(message, chat) {
  const { sender, body, change } = message;
  if (message.failure) return failureNote(message);
  if (change?.added.includes(sender.address) && change.added.length > 1) {
    const added = change.added.filter((address) => address !== sender.address);
    return noticeLine({ ...message, change: { added } });
  }
  if (message.kind === "notice") return noticeLine(message);
  const isOwn = isMine(sender.address);
  const isNamed = !isOwn && chat.type === "group";
  const name = [h("bdi", nameOf(sender)), sender.name && h("span.hint", ` ${sender.address}`)];
  return h(
    isOwn ? "article.said.own" : "article.said",
    isNamed && avatar(sender),
    h(
      ".said-content",
      isNamed ? h(".said-by.clip", name) : h("span.unseen", isOwn ? "You" : nameOf(sender)),
      body && h(".bubble", { title: fullTime(message.sent_at) }, textBody(body)),
      attachments(message.attachments),
      h(".said-foot"),
    ),
  );
}

function failureNote({ body, failure }) {
  const [summary] = body.split("\n");
  const about = `Only you see this. Not reached: ${listOf(failure.addresses)}`;
  return note("warning", h("p", summary), h("p.hint", about));
}

/** A run of messages shares the time and receipt of its last, unless one is in trouble. */
function footOf(message, members, endsRun) {
  const { sent_at: at, receipts } = message;
  // Someone who could not be added has a notice, and need not mark every message before it.
  const counts = (it) => it.state !== "failed" || members.has(it.address);
  const delivery = message.delivery.filter(counts);
  const trouble = ["failed", "delayed"].find((state) => delivery.some((it) => it.state === state));
  if (!endsRun && !trouble) return null;
  const time = h("time", { datetime: at }, timeOfDay(at));
  if (delivery.length === 0) return time;
  const [name, text] = progressOf(receipts, delivery.length, trouble);
  const attributes = { "data-key": message.id, onclick: () => showProgress(message) };
  return [time, h(`button.receipt.${trouble ?? name}`, attributes, icon(name), text)];
}

function progressOf({ delivered, read }, recipients, trouble) {
  const share = (count) => `${count} of ${recipients}`;
  if (trouble && delivered === 0)
    return trouble === "failed" ? ["alert", "Not delivered"] : ["clock", "Delayed"];
  if (trouble) return ["alert", `Delivered to ${share(delivered)}, read by ${read}`];
  if (read > 0) return ["check", recipients === 1 ? "Read" : `Read by ${share(read)}`];
  if (delivered === 0) return ["clock", "Sending"];
  return ["check", delivered === recipients ? "Delivered" : `Delivered to ${share(delivered)}`];
}

function showProgress({ receipts, delivery }) {
  const readers = receipts.read > 0 && h("span", `Read by ${listOf(receipts.read_by)}`);
  const lines = [readers && h("p", icon("read"), readers), deliveryStates(delivery)];
  dialog("Who has this message", h(".delivery", lines));
}
