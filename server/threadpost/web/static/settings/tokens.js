import { api, path } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { confirm, dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { dateWithYear, listOf } from "../ui/format.js";
import { checkbox, field, select } from "../ui/forms.js";
import { entryList, redrawn, secret, section, withPassword } from "./parts.js";

const SCOPES = { read: "Read mail", draft: "Write drafts", send: "Send mail" };
const LIFETIMES = [
  [7, "A week"],
  [30, "30 days"],
  [90, "90 days"],
  [365, "A year"],
];

export default async function tokens() {
  const about =
    "For scripts and other programs. A token can do only what you allow it, and never changes your account.";
  return section("API tokens", about, await redrawn(list));
}

async function list(redraw) {
  const entry = (token) => ({
    title: token.name,
    detail: `May ${listOf(token.scopes)} · until ${dateWithYear(token.expires_at)}`,
    action: button("Revoke", { kind: "quiet", onclick: () => revoke(token).then(redraw) }),
  });
  const add = button("New token", { icon: "plus", onclick: () => create().then(redraw) });
  return [entryList((await api.all("/tokens")).map(entry), "No tokens."), h(".actions", add)];
}

function revoke({ id, name }) {
  return confirm(`Revoke “${name}”?`, "Whatever uses it will stop working at once.", "Revoke", () =>
    api.delete(path`/tokens/${id}`),
  );
}

async function create() {
  function onSubmit({ name, password, days, ...ticked }) {
    const scopes = Object.keys(ticked);
    if (scopes.length === 0) throw new Error("Choose at least one thing that it may do.");
    return api.post("/tokens", { name, password, scopes, expires_in_days: Number(days) });
  }
  const made = await withPassword(
    "New token",
    { submit: "Create", onSubmit },
    field("Name", "name", { autocomplete: "off", placeholder: "What will use it" }),
    h(
      ".scopes",
      { role: "group", "aria-label": "It may" },
      Object.entries(SCOPES).map(([name, label]) =>
        checkbox(label, { name, checked: name === "read" }),
      ),
    ),
    field("Lasts for", "days", { control: select(LIFETIMES, 90) }),
  );
  if (made)
    dialog(
      "Your new token",
      h(".stack", h("p", "Copy it now: it is not shown again."), secret(made.token)),
    );
}
