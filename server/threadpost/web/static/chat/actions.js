// Starting a chat, and what can be done to one.

import recipientsField from "../compose/recipients.js";
import { api, newKey, path } from "../core/api.js";
import { go } from "../core/router.js";
import { isMine, me } from "../core/session.js";
import { membersPanel } from "../thread/members.js";
import { ask, confirm, dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";
import { menu } from "../ui/menu.js";
import { note } from "../ui/states.js";
import { toast } from "../ui/toast.js";

const routeOf = (chat) => path`/chats/${chat.id}`;

export function newChat() {
  let key;
  const renew = () => (key = newKey());
  const people = recipientsField("People", [], renew);
  const hint = "Leave it empty for a direct chat with one person.";
  async function onSubmit({ name }) {
    const [to, named] = [people.finish(), name.trim() || null];
    if (to.length > 1 && !named)
      throw Object.assign(new Error("Give the group a name."), { field: "name" });
    go(routeOf(await api.post("/chats", { to, name: named }, { key }).catch(people.explain)));
  }
  return ask(
    "New chat",
    { submit: "Start", onSubmit },
    labelled(people),
    field("Group name", "name", { required: false, autocomplete: "off", hint, oninput: renew }),
  );
}

function labelled({ element, input }) {
  input.id = "chat-people";
  return h(".field", h("label", { for: input.id }, input.ariaLabel), h(".input", element));
}

export function addPeople(chat) {
  let key;
  const people = recipientsField("People", [], () => (key = newKey()));
  function onSubmit() {
    const addresses = people.finish();
    return api.post(`${routeOf(chat)}/members`, { addresses }, { key }).catch(people.explain);
  }
  const warning = "They will see all of this chat, with every file. Nobody can remove them later.";
  return ask("Add people", { submit: "Add", onSubmit }, labelled(people), note("warning", warning));
}

export function showMembers(chat) {
  const [, byDomain] = membersPanel(chat);
  dialog("Members", byDomain);
}

export async function hide(chat) {
  await api.delete(routeOf(chat));
  go("/chats");
  const undo = () => api.patch(routeOf(chat), { folder: "shown" });
  toast(chat.muted ? "Hidden" : "Hidden until its next message", { undo });
}

export const toggleMute = (chat) => api.patch(routeOf(chat), { muted: !chat.muted });

function leave(chat) {
  const { address } = chat.members.find((member) => isMine(member.address)) ?? me;
  const text = "You keep what has arrived so far. Any member can add you again.";
  const onSubmit = () => api.delete(path`/chats/${chat.id}/members/${address}`);
  return confirm("Leave this group?", text, "Leave", onSubmit);
}

function erase(chat) {
  async function onSubmit() {
    await api.delete(routeOf(chat), undefined, { query: { erase: true } });
    go("/chats");
  }
  const closing = " They keep theirs, and see that it is closed. Either of you can start another.";
  const text = `Your copy goes for good, with its files.${chat.can_write ? closing : ""}`;
  return confirm("Erase this chat?", text, "Erase", onSubmit);
}

export function chatMenu(anchor, chat) {
  const show = () => api.patch(routeOf(chat), { folder: "shown" });
  const mute = chat.muted ? "Unmute" : "Mute";
  menu(anchor, "Chat", [
    chat.can_write && { label: mute, icon: "mute", detail: "m", run: () => toggleMute(chat) },
    chat.folder === "shown"
      ? { label: "Hide", icon: "archive", detail: "e", run: () => hide(chat) }
      : { label: "Move to Recent", icon: "chat", run: show },
    chat.can_write && chat.type === "group"
      ? { label: "Leave", icon: "leave", run: () => leave(chat) }
      : { label: "Erase", icon: "trash", run: () => erase(chat) },
  ]);
}
