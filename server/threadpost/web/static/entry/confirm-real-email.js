import { api } from "../core/api.js";
import { currentPasswordField } from "../settings/parts.js";
import { button } from "../ui/buttons.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { linkForm, linkPage } from "./link-page.js";

export default linkPage(({ token, address }) => {
  async function onSubmit({ password }, element) {
    await api.post("/real-email/confirm", { token, password });
    const text = "Password resets and notifications now go to this address.";
    replaceCard(
      element,
      outcome("check", "Address confirmed", text, button("Go to your mail", { href: "#/" })),
    );
  }
  return card(
    "Confirm your real address",
    h(
      "p",
      "Password resets and notifications for ",
      h("b", address),
      " will go to the address that received this link. If that account is not yours, close this page.",
    ),
    linkForm({ submit: "Confirm", onSubmit }, currentPasswordField()),
  );
});
