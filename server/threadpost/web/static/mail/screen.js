// A list of threads beside the one that is open. On a narrow screen, one or the other.

import { loadAhead, loadPart } from "../core/parts.js";
import { bindKeys } from "../core/keys.js";
import { go } from "../core/router.js";
import { setTitle } from "../core/title.js";
import { fill, h, refill } from "../ui/dom.js";
import { drawerButton } from "../ui/layout.js";
import { empty, failure, loading } from "../ui/states.js";
import { commandKeys } from "./commands.js";
import { listBar } from "./list-bar.js";
import { ThreadList } from "./list.js";
import { searchBox } from "./search-box.js";
import { viewFor } from "./views.js";

const THREAD_VIEW = {
  load: () => import("../thread/view.js"),
  styles: ["thread/thread.css", "thread/members.css", "thread/attachments.css"],
};

export default function mailScreen({ params, signal, onDetail }) {
  const view = viewFor(params);
  const bar = h(".list-bar");
  const list = new ThreadList(view, signal, () => refill(bar, listBar(list)));
  const search = searchBox(params.q);
  const top = h("header.bar", drawerButton(), search);
  const reader = h("section.reader", { "aria-label": "Thread", tabindex: -1 });
  const element = h(
    ".mail",
    h("section.list-pane", { "aria-label": view.title }, top, bar, list.element),
    reader,
  );
  let reading = null;

  function show(id) {
    const wasReading = Boolean(reading);
    reading?.life.abort();
    reading = id ? { id, life: new AbortController() } : null;
    element.classList.toggle("reading", Boolean(id));
    list.markOpen(id);
    if (id)
      return openThread(reader, reading, view, AbortSignal.any([signal, reading.life.signal]));
    setTitle(view.title);
    fill(reader, nothingOpen());
    if (wasReading) list.moveCursor(0);
  }

  /** What a key acts on: the selection, or else the open thread, or else the one at the cursor. */
  function target() {
    if (list.selection.length > 0) return { threads: list.selection, anchor: bar };
    const [thread, anchor] = reading
      ? [reading.thread?.(), reader.firstChild]
      : [list.atCursor, list.cursorRow];
    return { threads: thread ? [thread] : [], anchor };
  }

  function startSearch() {
    if (!search.checkVisibility()) go(view.route);
    search.querySelector("input").focus();
    search.querySelector("input").select();
  }

  bindKeys(signal, {
    ...listKeys(list, () => Boolean(reading)),
    ...commandKeys(target),
    "/": startSearch,
  });
  onDetail(show);
  show(params.thread);
  list.load().then(() => loadAhead(THREAD_VIEW, 50));
  return element;
}

function listKeys(list, isReading) {
  const open = () => list.atCursor && go(list.routeTo(list.atCursor));
  function step(by) {
    const isCursorShown = isReading() || list.element.contains(document.activeElement);
    list.moveCursor(isCursorShown ? by : 0);
    if (isReading()) open();
  }
  return {
    j: () => step(1),
    k: () => step(-1),
    o: open,
    Enter: open,
    x: () => list.atCursor && list.toggle(list.atCursor.id),
    Escape: () => list.select(() => false),
    "* a": () => list.select(() => true),
    "* n": () => list.select(() => false),
    "* r": () => list.select((thread) => !thread.unread),
    "* u": () => list.select((thread) => thread.unread),
    "* s": () => list.select((thread) => thread.starred),
  };
}

async function openThread(reader, reading, view, signal) {
  fill(reader, loading());
  try {
    const showThread = await loadPart(THREAD_VIEW);
    reading.thread = await showThread(reader, reading.id, view, signal);
  } catch (error) {
    if (!signal.aborted)
      fill(
        reader,
        failure(error, () => openThread(reader, reading, view, signal)),
      );
  }
}

function nothingOpen() {
  const tip = [
    "Choose one from the list, or press ",
    h("kbd", "?"),
    " to see the keyboard shortcuts.",
  ];
  return empty("read", "No thread is open", tip);
}
