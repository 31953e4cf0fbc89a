// The list of contacts that drops from an address field.

import { api } from "../core/api.js";
import { fill, h, newId, setAttributes } from "../ui/dom.js";
import { avatar, nameOf } from "../ui/people.js";
import { reachOf } from "./addresses.js";

const MOST = 6;

export class Suggestions {
  #contacts = [];
  #at = -1;
  #asking;
  element = h("ul.plain-list.suggestions", {
    role: "listbox",
    id: newId(),
    "aria-label": "Contacts",
  });

  constructor(input, onPick) {
    Object.assign(this, { input, onPick });
    setAttributes(input, {
      role: "combobox",
      "aria-autocomplete": "list",
      "aria-controls": this.element.id,
    });
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
    this.close();
  }

  get isOpen() {
    return this.#contacts.length > 0;
  }

  get chosen() {
    return this.#contacts[this.#at]?.address;
  }

  async find(typed, except) {
    this.#asking?.abort();
    this.#choose(-1);
    if (!typed) return this.close();
    const { signal } = (this.#asking = new AbortController());
    const page = await api
      .get("/contacts", { q: typed.slice(0, 400), limit: 20 }, { signal })
      .catch(() => null);
    if (signal.aborted) return;
    this.#show((page?.items ?? []).filter((it) => !except.includes(it.address)).slice(0, MOST));
    // A whole address means itself, and not a longer one that starts the same.
    this.#choose(/@.+\..+/.test(typed) ? -1 : 0);
  }

  move(step) {
    this.#choose((this.#at + step + this.#contacts.length) % this.#contacts.length);
  }

  close() {
    this.#asking?.abort();
    this.#show([]);
    this.#choose(-1);
  }

  #show(contacts) {
    this.#contacts = contacts;
    fill(
      this.element,
      contacts.map((contact) => this.#option(contact)),
    );
    this.element.hidden = !this.isOpen;
    this.input.ariaExpanded = this.isOpen;
  }

  #choose(at) {
    this.#at = at;
    [...this.element.children].forEach((option, index) => (option.ariaSelected = index === at));
    setAttributes(this.input, { "aria-activedescendant": this.element.children[at]?.id });
  }

  #option(contact) {
    const names = h(
      ".grow",
      h("bdi.clip", nameOf(contact)),
      contact.name && h(".hint.clip", contact.address),
    );
    const attributes = { role: "option", id: newId(), onclick: () => this.onPick(contact.address) };
    const option = h("li.line", attributes, avatar(contact), names);
    reachOf(contact.address).then(
      (reach) => reach && option.append(h(`span.tag.${reach.tone}`, reach.text)),
    );
    return option;
  }
}
