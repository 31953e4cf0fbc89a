import { api } from "../core/api.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { ADDRESS, field, form } from "../ui/forms.js";

export default function askAgain() {
  async function onSubmit({ real_email }, element) {
    await api.post("/invitations", { real_email });
    const text = `If mail is waiting here for ${real_email}, a new invitation is on its way. Older ones no longer work.`;
    replaceCard(element, outcome("mail", "Check your email", text));
  }
  return card(
    "Get a new invitation",
    h("p", "Give the email address that your invitation came to."),
    form(
      { submit: "Send it", onSubmit },
      field("Email address", "real_email", { ...ADDRESS, autocomplete: "email", autofocus: true }),
    ),
    h(".links", h("a", { href: "#/" }, "Sign in")),
  );
}
