// Where a chat message is written. What is typed outlives a failed send, a reload and other chats.

import { acceptFiles, attachButton, fileList } from "../compose/files.js";
import { Tray } from "../compose/tray.js";
import { api, newKey } from "../core/api.js";
import { me } from "../core/session.js";
import { iconButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { note } from "../ui/states.js";
import { toast } from "../ui/toast.js";

const FAILURE = { isError: true, seconds: 60 };

const boxes = new Map();

/** A chat keeps its one box, so that its files and sends go on while another chat is open. */
export function messageBox(route, listeners) {
  if (!boxes.has(route)) boxes.set(route, newBox(route));
  return Object.assign(boxes.get(route), listeners);
}

function newBox(route) {
  const [tray, problem] = [new Tray(), h(".problem", { role: "alert" })];
  const storedAs = `threadpost.chat ${me.address} ${route}`;
  const naming = { "aria-label": "Message", placeholder: "Write a message", rows: 1, dir: "auto" };
  const input = h("textarea.bare-input.grow", { ...naming, oninput: keep, onkeydown });
  const send = iconButton("send", "Send", { shortcut: "Enter", onclick: submit });
  const row = h(".line", attachButton(tray), input, send);
  const element = h("", problem, h(".chat-box", fileList(tray), row));
  const waiting = []; // texts that were submitted and are not yet accepted, oldest first
  const box = { element, focus: () => input.focus() };
  let last = {};

  function keep() {
    const text = [...waiting, input.value].filter(Boolean).join("\n");
    if (text) sessionStorage.setItem(storedAs, text);
    else sessionStorage.removeItem(storedAs);
  }

  function onkeydown(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") box.onEscape();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    submit();
  }

  /** The box is free at once, and messages go one at a time so that they keep their order. */
  async function submit() {
    const isSending = waiting.length > 0;
    waiting.push(...apartFromFailed(input.value.trim().toWellFormed()));
    input.value = "";
    input.focus();
    if (isSending) return;
    fill(problem);
    try {
      for (; waiting.length > 0; waiting.shift()) await post(waiting[0]);
    } catch (error) {
      input.value = [...waiting.splice(0), input.value].filter(Boolean).join("\n");
      fill(problem, note("bad", error.message));
      if (!element.isConnected) toast(`A chat message was not sent. ${error.message}`, FAILURE);
    }
    keep();
  }

  /** A text that failed may have arrived, so it goes again alone, under its key. */
  function apartFromFailed(text) {
    const isJoined = waiting.length === 0 && last.body && text.startsWith(`${last.body}\n`);
    return isJoined ? [last.body, text.slice(last.body.length).trim()] : [text];
  }

  async function post(body) {
    const files = await tray.ready();
    if (!body && files.length === 0) return;
    const message = { body, attachments: files.map((file) => file.id) };
    // A key is kept until it is answered, so the server can tell if only the answer was lost.
    last = { key: newKey(), ...last, body };
    await api.post(`${route}/messages`, message, { key: last.key }).catch((error) => {
      if (error.code === "idempotency_key_reused") last = {};
      throw error;
    });
    last = {};
    for (const file of files) tray.detach(file);
    if (element.isConnected) box.onSent();
  }

  input.value = sessionStorage.getItem(storedAs) ?? "";
  acceptFiles(element, tray);
  return box;
}
