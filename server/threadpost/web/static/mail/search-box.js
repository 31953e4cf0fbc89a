import { path } from "../core/api.js";
import { go } from "../core/router.js";
import { iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

const OPERATORS = [
  ["from:", "Written by a name or an address"],
  ["to:", "Someone is on the thread"],
  ["subject:", "A word in the subject"],
  ["label:", "Has a label"],
  ["in:anywhere ", "Trash and Spam too; or one folder"],
  ["is:unread ", "Not read yet"],
  ["is:starred ", "Starred"],
  ["has:attachment ", "Has a file"],
  ["filename:", "A word in a file’s name"],
  ["after:", "Since a date, such as 2026-03-31"],
  ["before:", "Earlier than a date"],
  ['"', "An exact phrase, in quotes"],
  ["-", "Without the next word"],
  ["OR ", "Either of two words"],
];

export function searchBox(q = "") {
  const naming = { type: "search", placeholder: "Search mail", "aria-label": "Search mail" };
  const onkeydown = (event) => event.key === "Escape" && input.blur();
  const input = h("input.bare-input.grow", {
    ...naming,
    value: q,
    autocapitalize: "none",
    onkeydown,
  });

  function onsubmit(event) {
    event.preventDefault();
    const words = input.value.trim().toWellFormed();
    go(words ? path`/search/${words}` : "/inbox");
    input.blur();
  }
  function insert(operator) {
    input.value = `${input.value.trimEnd()} ${operator}`.trimStart();
    input.focus();
  }
  async function showHelp() {
    const items = OPERATORS.map(([label, detail]) => ({ label, detail, run: () => insert(label) }));
    (await import("../ui/menu.js")).menu(element, "Search operators", items);
  }
  const help = iconButton("help", "Search operators", {
    "aria-haspopup": "menu",
    onclick: showHelp,
  });
  const element = h("form.search.grow", { role: "search", onsubmit }, icon("search"), input, help);
  return element;
}
