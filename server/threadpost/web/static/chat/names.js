// What a chat is called, and its picture.

import { isMine } from "../core/session.js";
import { avatar, nameOf } from "../ui/people.js";

export const otherIn = ({ members }) => members.find((it) => !isMine(it.address)) ?? members[0];

export const titleOf = (chat) => chat.name ?? nameOf(otherIn(chat));

export function pictureOf(chat) {
  if (chat.type === "direct") return avatar(otherIn(chat));
  const picture = avatar({ name: chat.name, address: chat.id });
  picture.classList.add("of-group");
  return picture;
}
