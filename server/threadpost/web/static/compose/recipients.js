// A field of addresses. Each becomes a chip that shows whether it can be reached.

import { iconButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { ADDRESS } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { reachOf, splitAddresses } from "./addresses.js";
import { Suggestions } from "./suggestions.js";

/** `onChange` gets every address, with whatever is half typed. */
export default function recipientsField(label, initial, onChange) {
  const chips = new Map();
  const attributes = {
    ...ADDRESS,
    "aria-label": label,
    autocomplete: "off",
    oninput,
    onkeydown,
    onpaste,
  };
  const input = h("input.bare-input", {
    ...attributes,
    onblur: () => document.hasFocus() && commit(input.value),
  });
  const suggestions = new Suggestions(input, commit);
  const advice = h(".advice", { role: "status" });
  const onclick = (event) => event.target === event.currentTarget && input.focus();
  const element = h(".recipients", h(".chips", { onclick }, input), suggestions.element, advice);
  const addresses = () => [...chips.keys()];
  const report = () => onChange([...addresses(), ...splitAddresses(input.value)]);

  function add(address) {
    if (addresses().some((it) => it.toLowerCase() === address.toLowerCase())) return;
    chips.set(
      address,
      chip(address, advice, () => remove(address)),
    );
    input.before(chips.get(address).element);
  }
  function remove(address) {
    chips.get(address).remove();
    chips.delete(address);
    input.focus();
    report();
  }
  function commit(text) {
    suggestions.close();
    if (!text) return;
    splitAddresses(text).forEach(add);
    input.value = "";
    report();
  }
  function oninput() {
    if (/@[^<]+[,; ]$/.test(input.value) && !/<[^>]*$/.test(input.value))
      return commit(input.value);
    suggestions.find(input.value.trim(), addresses());
    report();
  }
  function onpaste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (input.value || !text.includes("@")) return;
    event.preventDefault();
    commit(text);
  }
  function onkeydown(event) {
    const { key } = event;
    if (event.isComposing) return;
    if (suggestions.isOpen && key === "Escape") suggestions.close();
    else if (suggestions.isOpen && (key === "ArrowDown" || key === "ArrowUp"))
      suggestions.move(key === "ArrowUp" ? -1 : 1);
    else if (key === "Enter" && input.value) commit(suggestions.chosen ?? input.value);
    else if (key === "Tab" && suggestions.chosen) commit(suggestions.chosen);
    else if (key === "Backspace" && !input.value && chips.size > 0) remove(addresses().at(-1));
    else return;
    event.preventDefault();
  }

  /** Every address. Throws when there is none. */
  function finish() {
    commit(input.value);
    if (chips.size > 0) return addresses();
    input.focus();
    throw new Error("Add at least one address.");
  }
  /** Throws the server's refusal again, naming the address that it is about. */
  function explain(error) {
    const address = addresses()[error.field?.match(/^(?:to|addresses)\[(\d+)]/)?.[1]];
    if (address) error.rename(address);
    if (address && !error.message.includes(address)) error.message = `${address}: ${error.message}`;
    throw error;
  }

  initial.forEach(add);
  return { element, input, finish, explain };
}

function chip(address, adviceList, onRemove) {
  const [mark, advice] = [h("span.mark"), h("p")];
  const element = h(
    "span.chip",
    mark,
    h("bdi.clip", address),
    iconButton("close", `Remove ${address}`, { onclick: onRemove, tabindex: -1 }),
  );
  adviceList.append(advice);
  reachOf(address).then((reach) => {
    if (!reach) return;
    for (const part of [element, advice]) part.classList.add(reach.tone);
    fill(
      mark,
      h("span", { role: "img", "aria-label": reach.text, title: reach.text }, icon(reach.icon)),
    );
    fill(advice, reach.advice && `${address} ${reach.advice}`);
  });
  return { element, remove: () => [element, advice].forEach((part) => part.remove()) };
}
