// A person is {address, name}. Anyone can choose any name, so show the address where it matters.

import { h } from "./dom.js";

export const domainOf = (address) => address.slice(address.lastIndexOf("@") + 1);

export const nameOf = ({ name, address }) => name?.trim() || address;

export function avatar(person) {
  const words = (person.name || person.address.split("@")[0]).match(/\p{L}[\p{L}\p{M}]*/gu) ?? [
    "?",
  ];
  const initials = [words[0], words.slice(1).at(-1) ?? ""].map(([first]) => first).join("");
  const hue = [...person.address].reduce((sum, it) => (sum * 31 + it.codePointAt(0)) % 3607, 7);
  const element = h("span.avatar", {
    "aria-hidden": true,
    "data-initials": initials.toUpperCase(),
  });
  element.style.setProperty("--hue", hue % 360);
  return element;
}
