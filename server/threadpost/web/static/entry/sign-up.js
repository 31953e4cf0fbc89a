import { api } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { ADDRESS, field, form } from "../ui/forms.js";
import { backToSignIn, withDomain } from "./fields.js";

export default async function signUp() {
  const { domain, signup } = await api.get("/domain");
  if (!signup) {
    const text = `Ask whoever runs ${domain} to make you an account. They will give you a link to set it up.`;
    return outcome("lock", "Sign-up is closed", text, button("Sign in", { href: "#/" }));
  }

  async function onSubmit(values, element) {
    await api.post("/signups", { ...values, address: withDomain(values.address, domain) });
    const text = [
      "We have written to ",
      h("b", values.real_email),
      ". Open the link in that email to choose a password and finish.",
    ];
    replaceCard(element, outcome("mail", "Check your email", text));
  }
  const realHint =
    "Where you get ordinary email today. We will send a link there, now and whenever you forget your password.";
  return card(
    "Create an account",
    form(
      { submit: "Continue", onSubmit },
      field("Your name", "name", { autocomplete: "name", required: false, autofocus: true }),
      field("New address", "address", {
        ...ADDRESS,
        autocomplete: "off",
        placeholder: `you@${domain}`,
        hint: `It will end in @${domain}.`,
      }),
      field("Real address", "real_email", { ...ADDRESS, autocomplete: "email", hint: realHint }),
    ),
    backToSignIn(),
  );
}
