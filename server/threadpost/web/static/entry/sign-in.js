import { api } from "../core/api.js";
import { enter } from "../core/session.js";
import { card } from "../ui/card.js";
import { ADDRESS, field, form } from "../ui/forms.js";

export default function signIn() {
  const onSubmit = async (credentials) => enter((await api.post("/sessions", credentials)).token);
  return card(
    "Sign in",
    form(
      { submit: "Sign in", onSubmit },
      field("Address", "address", { ...ADDRESS, autocomplete: "username", autofocus: true }),
      field("Password", "password", { type: "password", autocomplete: "current-password" }),
    ),
  );
}
