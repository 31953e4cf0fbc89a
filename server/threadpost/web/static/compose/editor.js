// The text of a message, with simple formatting. execCommand is the one way to edit that keeps
// the browser's undo history.

import { inert } from "../core/inert.js";
import { iconButton } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";
import { fromHtml, fromText, LINK, toHtml, toText } from "./rich-text.js";

const run = (command, value) => document.execCommand(command, false, value);

const TOOLS = [
  ["bold", "Bold", "bold"],
  ["italic", "Italic", "italic"],
  ["underline", "Underline", "underline"],
  ["bullets", "Bulleted list", "insertUnorderedList"],
  ["numbers", "Numbered list", "insertOrderedList"],
];

/** `onChange` gets {body, body_html}. */
export function createEditor({ body, body_html: html }, placeholder, onChange) {
  const naming = {
    role: "textbox",
    "aria-multiline": true,
    "aria-label": "Message",
    "aria-placeholder": placeholder,
  };
  const attributes = {
    contenteditable: "true",
    dir: "auto",
    ...naming,
    oninput,
    onpaste,
    ondrop,
    onkeydown,
  };
  const element = h(".editor", attributes, html ? fromHtml(html) : body && fromText(body));
  const markIfBlank = () =>
    element.classList.toggle(
      "blank",
      !element.textContent && !element.querySelector("li, blockquote"),
    );

  function oninput() {
    markIfBlank();
    onChange({ body: toText(element), body_html: toHtml(element) });
  }
  function onkeydown(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "k") return;
    event.preventDefault();
    addLink(element);
  }
  markIfBlank();
  return { element, tools: toolbar(element) };
}

function onpaste(event) {
  if (event.defaultPrevented) return;
  event.preventDefault();
  const html = event.clipboardData.getData("text/html");
  if (html) run("insertHTML", inert(h("", fromHtml(html)).innerHTML));
  else run("insertText", event.clipboardData.getData("text/plain"));
}

/** A dropped picture from a web page would show here and never be sent. */
function ondrop(event) {
  if (event.dataTransfer.getData("text/html").includes("<img")) event.preventDefault();
}

function toolbar(editor) {
  function tool(name, label, action) {
    function onclick() {
      editor.focus();
      action();
      showStates();
    }
    return iconButton(name, label, { onclick, onmousedown: (event) => event.preventDefault() });
  }
  const toggles = TOOLS.map(([name, label, command]) => tool(name, label, () => run(command)));
  function showStates() {
    TOOLS.forEach(
      ([, , command], index) => (toggles[index].ariaPressed = document.queryCommandState(command)),
    );
  }
  editor.addEventListener("keyup", showStates);
  editor.addEventListener("pointerup", showStates);
  const quote = () =>
    run(
      "formatBlock",
      document.queryCommandValue("formatBlock") === "blockquote" ? "div" : "blockquote",
    );
  const others = [tool("quote", "Quotation", quote), tool("link", "Link", () => addLink(editor))];
  return h(".tools", { role: "group", "aria-label": "Formatting" }, toggles, others);
}

async function addLink(editor) {
  const range = getSelection().getRangeAt(0).cloneRange();
  let typed;
  const input = field("Web address", "url", {
    inputmode: "url",
    autocapitalize: "none",
    autocomplete: "off",
  });
  if (
    !(await ask(
      "Add a link",
      { submit: "Add link", onSubmit: ({ url }) => (typed = url.trim()) },
      input,
    ))
  )
    return;
  editor.focus();
  getSelection().setBaseAndExtent(
    range.startContainer,
    range.startOffset,
    range.endContainer,
    range.endOffset,
  );
  run(
    "createLink",
    LINK.test(typed) ? typed : `${/^[^/]+@/.test(typed) ? "mailto:" : "https://"}${typed}`,
  );
}
