import { api } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { ADDRESS, field, form } from "../ui/forms.js";
import { backToSignIn, withDomain } from "./fields.js";

export default async function forgotPassword() {
  const { domain, password_reset: canReset } = await api.get("/domain");
  const back = button("Back to sign in", { href: "#/" });
  if (!canReset) {
    const text = `This Domain sends no ordinary email. Whoever runs ${domain} can give you a link to choose a new password.`;
    return outcome("lock", "Ask for a new link", text, back);
  }

  async function onSubmit({ address }, element) {
    await api.post("/password-resets", { address: withDomain(address, domain) });
    const text = `If that account has a confirmed real address, a link is on its way there. If none comes, ask whoever runs ${domain}.`;
    replaceCard(element, outcome("mail", "Check your email", text, back));
  }
  const hint = `Your address at ${domain}, or the real address that you gave for it.`;
  return card(
    "Reset your password",
    h("p", "We will email you a link to choose a new one."),
    form(
      { submit: "Send the link", onSubmit },
      field("Address", "address", { ...ADDRESS, hint, autocomplete: "username", autofocus: true }),
    ),
    backToSignIn(),
  );
}
