import { api } from "../core/api.js";
import { enter } from "../core/session.js";
import { card } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { newPasswordField } from "../ui/forms.js";
import { usernameHint } from "./fields.js";
import { linkForm, linkPage } from "./link-page.js";

export default linkPage(({ token, address }) => {
  async function onSubmit({ password }) {
    enter((await api.post("/signups/confirm", { token, password })).token, "/inbox");
  }
  return card(
    "Finish signing up",
    h("p", "Choose a password for ", h("b", address), "."),
    linkForm(
      { submit: "Create account", onSubmit },
      usernameHint(address),
      newPasswordField("Password", "password", { autofocus: true }),
    ),
  );
});
