import { api } from "../core/api.js";
import { enter } from "../core/session.js";
import { card } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { ADDRESS, field, form } from "../ui/forms.js";
import { codeField, withDomain } from "./fields.js";

export default async function signIn() {
  const { domain, signup } = await api.get("/domain");

  async function onSubmit({ address, ...secrets }, element) {
    try {
      enter(
        (await api.post("/sessions", { address: withDomain(address, domain), ...secrets })).token,
      );
    } catch (error) {
      if (error.code !== "code_required" || element.elements.code) throw error;
      password.after(codeField());
      element.elements.code.focus();
    }
  }
  const naming = { autocomplete: "username", placeholder: `you@${domain}`, autofocus: true };
  const password = field("Password", "password", {
    type: "password",
    autocomplete: "current-password",
  });
  return card(
    "Sign in",
    h("p", "to your mail at ", h("b", domain)),
    form(
      { submit: "Sign in", onSubmit },
      field("Address", "address", { ...ADDRESS, ...naming }),
      password,
    ),
    h(
      ".links",
      h("a", { href: "#/reset" }, "Forgot your password?"),
      signup && h("a", { href: "#/signup" }, "Create an account"),
    ),
  );
}
