import { api } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { linkForm, linkPage } from "./link-page.js";

export default linkPage(({ token, address }) => {
  async function onSubmit(_values, element) {
    await api.post("/notifications/unsubscribe", { token });
    const settings = button("Open Settings", { href: "#/settings/notifications" });
    replaceCard(
      element,
      outcome(
        "mute",
        "Notifications are off",
        "Your mail still arrives here. You can turn them on again in Settings.",
        settings,
      ),
    );
  }
  return card(
    "Turn off notifications?",
    h("p", "You will get no more emails about new mail for ", h("b", address), "."),
    linkForm({ submit: "Turn them off", onSubmit }),
  );
});
