// The threads of a view: fetched as one scrolls, with a keyboard cursor and a selection.

import { path } from "../core/api.js";
import { altersThreads, refreshOn } from "../core/live.js";
import { Pages } from "../core/pages.js";
import { arrange, fill, h, refill } from "../ui/dom.js";
import { empty, failure, loading } from "../ui/states.js";
import { onOrganized, onRefused } from "./organize.js";
import { rowContent } from "./row.js";

export class ThreadList {
  #rows = new Map();
  #selected = new Set();
  #cursorId = null;
  #openId = null;
  #list = h("ul.plain-list.rows", {
    "aria-label": "Threads",
    onkeydown: (event) => this.#onArrow(event),
  });
  #foot = h(".list-foot");
  element = h(".scroll.list", this.#list, this.#foot);

  /** `onDraw` is called whenever the threads or the selection change. */
  constructor(view, signal, onDraw) {
    Object.assign(this, { view, onDraw, pages: new Pages("/threads", view.query, signal) });
    const refresh = refreshOn(signal, altersThreads, () =>
      this.pages.refresh().then(() => this.#draw()),
    );
    onRefused(signal, refresh);
    onOrganized(signal, (threads) => this.#apply(threads));
    const options = { root: this.element, rootMargin: "600px" };
    const extend = ([entry]) => entry.isIntersecting && this.pages.hasMore && this.load("extend");
    this.footWatcher = new IntersectionObserver(extend, options);
    signal.addEventListener("abort", () => this.footWatcher.disconnect());
  }

  async load(step = "refresh") {
    fill(this.#foot, loading());
    try {
      await this.pages[step]();
      this.#draw();
    } catch (error) {
      fill(
        this.#foot,
        failure(error, () => this.load(step)),
      );
    }
  }

  get threads() {
    return this.pages.items;
  }

  get selection() {
    return this.threads.filter((thread) => this.#selected.has(thread.id));
  }

  get atCursor() {
    return this.threads.find((thread) => thread.id === this.#cursorId);
  }

  get cursorRow() {
    return this.#rows.get(this.#cursorId)?.element;
  }

  routeTo = (thread) => this.view.route + path`/${thread.id}`;

  select(test) {
    this.#selected = new Set(this.threads.filter(test).map((thread) => thread.id));
    this.#mark();
  }

  /** With `isRange`, everything from the cursor to this thread follows it. */
  toggle(id, isRange = false) {
    const ids = this.threads.map((thread) => thread.id);
    const ends = [ids.indexOf(id), ids.indexOf(isRange ? this.#cursorId : id)];
    const verb = this.#selected.has(id) ? "delete" : "add";
    for (const one of ids.slice(Math.min(...ends), Math.max(...ends) + 1))
      this.#selected[verb](one);
    this.#cursorId = id;
    this.#mark();
  }

  markOpen(id) {
    this.#openId = id;
    if (this.#rows.has(id)) this.#cursorId = id;
    this.#mark();
  }

  moveCursor(step) {
    this.#cursorId = (
      this.threads[this.threads.indexOf(this.atCursor) + step] ?? this.atCursor
    )?.id;
    this.#mark();
    this.cursorRow?.querySelector("a").focus({ preventScroll: true });
    this.cursorRow?.scrollIntoView({ block: "nearest" });
  }

  #onArrow(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    this.moveCursor(step);
  }

  #apply(changed) {
    const byId = new Map(changed.map((thread) => [thread.id, thread]));
    if (!this.threads.some((thread) => byId.has(thread.id))) return;
    const stays = (thread) => !byId.has(thread.id) || (!thread.deleted && this.view.holds(thread));
    this.pages.replace(this.threads.map((thread) => byId.get(thread.id) ?? thread).filter(stays));
    this.#draw();
  }

  #draw() {
    const hadFocus = this.#list.contains(document.activeElement);
    const before = [...this.#rows.keys()];
    this.#rows = new Map(this.threads.map((thread) => [thread.id, this.#row(thread)]));
    this.#keepCursorNear(before);
    arrange(
      this.#list,
      [...this.#rows.values()].map((row) => row.element),
    );
    const isEmpty = this.threads.length === 0;
    fill(
      this.#foot,
      this.pages.hasMore ? loading() : isEmpty && empty(this.view.icon, ...this.view.empty),
    );
    this.#mark();
    if (hadFocus && !this.#list.contains(document.activeElement)) this.moveCursor(0);
    this.footWatcher.disconnect(); // observing afresh reports a foot that never left the screen
    this.footWatcher.observe(this.#foot);
  }

  /** When the cursor's thread goes, the cursor passes to the next that stayed, or else the last. */
  #keepCursorNear(before) {
    const at = before.indexOf(this.#cursorId);
    const nearest = [...before.slice(at), ...before.reverse()].find((id) => this.#rows.has(id));
    this.#cursorId = nearest ?? (this.#rows.has(this.#openId) ? this.#openId : this.threads[0]?.id);
  }

  #row(thread) {
    const row = this.#rows.get(thread.id) ?? { element: h("li.row") };
    if (row.thread === thread) return row;
    const drawn = JSON.stringify(thread) + new Date().getDate(); // "9:41" becomes "Tue" overnight
    if (row.drawn === drawn) return Object.assign(row, { thread });
    const onSelect = (event) => this.toggle(thread.id, event.shiftKey);
    refill(row.element, rowContent(thread, `#${this.routeTo(thread)}`, onSelect));
    row.element.classList.toggle("unread", thread.unread);
    return { element: row.element, thread, drawn };
  }

  #mark() {
    for (const [id, row] of this.#rows) {
      const marks = [this.#selected.has(id), id === this.#openId, id === this.#cursorId];
      if (row.marks !== (row.marks = marks.join())) markRow(row.element, ...marks);
    }
    this.onDraw();
  }
}

function markRow(element, isSelected, isOpen, isAtCursor) {
  const controls = element.querySelectorAll("input, a, button");
  controls[0].checked = element.classList.toggle("selected", isSelected);
  controls[1].ariaCurrent = element.classList.toggle("open", isOpen) ? "true" : null;
  for (const control of controls) control.tabIndex = isAtCursor ? 0 : -1;
}
