// Behind both a set-up link and a reset link.

import { api } from "../core/api.js";
import { enter } from "../core/session.js";
import { card } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { newPasswordField } from "../ui/forms.js";
import { codeField, usernameHint } from "./fields.js";
import { linkForm, linkPage } from "./link-page.js";

export default linkPage(({ token, address, purpose, needs_code: needsCode }) => {
  async function onSubmit(values) {
    enter((await api.post("/password-resets/confirm", { token, ...values })).token, "/inbox");
  }
  const isReset = purpose === "reset";
  return card(
    isReset ? "Choose a new password" : "Welcome to Threadpost",
    h(
      "p",
      "Choose a password for ",
      h("b", address),
      ".",
      isReset && " Every other device will be signed out.",
    ),
    linkForm(
      { submit: "Save and sign in", onSubmit },
      usernameHint(address),
      newPasswordField("New password", "password", { autofocus: true }),
      needsCode && codeField(),
    ),
  );
});
