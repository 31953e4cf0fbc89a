// The list of chats beside the one that is open. On a narrow screen, one or the other.

import { bindKeys } from "../core/keys.js";
import { setTitle } from "../core/title.js";
import { button } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { empty, failure, loading } from "../ui/states.js";
import { newChat } from "./actions.js";
import { chatList } from "./list.js";
import { chatPane } from "./pane.js";

export default function chatScreen({ params, signal, onDetail }) {
  const list = chatList(signal);
  const pane = h("section.reader", { "aria-label": "Chat", tabindex: -1 });
  const element = h(".mail.chats", list.element, pane);
  let life = null;

  /** `place` is a chat's id, or "ID@ARRIVAL" for one of its messages. */
  async function show(place) {
    const [id, match] = place?.split("@") ?? [];
    life?.abort();
    life = new AbortController();
    element.classList.toggle("reading", Boolean(id));
    list.markOpen(id);
    setTitle("Chats");
    if (!id) return fill(pane, nothingOpen());
    const own = AbortSignal.any([signal, life.signal]);
    fill(pane, loading());
    try {
      await chatPane(pane, id, Number(match), own);
    } catch (error) {
      const retry = () => show(place);
      if (!own.aborted) fill(pane, failure(error, retry));
    }
  }

  bindKeys(signal, { n: newChat });
  onDetail(show);
  show(params.chat);
  return element;
}

function nothingOpen() {
  const start = button("Start a chat", { icon: "plus", onclick: newChat });
  return empty("chat", "No chat is open", "Chat with people on any Domain that offers it.", start);
}
