// A thread's messages, oldest first. Those already read, but for the last, start folded.

import { button } from "../ui/buttons.js";
import { arrange, h } from "../ui/dom.js";
import { messageCard } from "./message.js";
import { noticeLine } from "./notice.js";

export class MessageList {
  #cards = new Map();
  #earlier = button("Show earlier messages", { onclick: () => this.#showEarlier() });
  element = h(".messages");

  /** `pages` holds the newest first. */
  constructor(pages, signal) {
    Object.assign(this, { pages, signal });
  }

  get latest() {
    return this.pages.items.find((message) => message.kind === "message");
  }

  get lastArrival() {
    return Math.max(0, ...this.pages.items.map((message) => message.arrival));
  }

  draw() {
    for (const message of this.pages.items.toReversed()) {
      if (!this.#cards.has(message.id)) this.#cards.set(message.id, this.#card(message));
      this.#cards.get(message.id).update?.(message);
    }
    // A new message pushes the oldest out of the pages. It stays on the screen, where it was.
    const fetched = this.pages.items
      .toReversed()
      .map((message) => this.#cards.get(message.id).element);
    const pushedOut = [...this.element.children].filter(
      (it) => it !== this.#earlier && !fetched.includes(it),
    );
    arrange(this.element, [
      ...(this.pages.hasMore ? [this.#earlier] : []),
      ...pushedOut,
      ...fetched,
    ]);
  }

  #card(message) {
    if (message.kind === "notice") return { element: noticeLine(message) };
    const isOpen = message.unread || message === this.latest || this.pages.items.length <= 3;
    return messageCard(message, isOpen, this.signal);
  }

  async #showEarlier() {
    await this.pages.extend();
    this.draw();
  }

  revealFirstUnread() {
    const first = this.pages.items.findLast((message) => message.unread) ?? this.latest;
    const element = this.#cards.get(first?.id)?.element;
    if (element?.getBoundingClientRect().top > innerHeight * 0.6) element.scrollIntoView();
  }

  step(by) {
    const summaries = [...this.element.querySelectorAll(".message > summary")];
    const at = summaries.indexOf(document.activeElement);
    (at < 0 ? summaries.at(by > 0 ? 0 : -1) : summaries[at + by])?.focus();
  }

  expandAll() {
    for (const message of this.element.querySelectorAll(".message")) message.open = true;
  }
}
