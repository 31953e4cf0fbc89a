import { api } from "../core/api.js";
import { linkForm, linkPage } from "../entry/link-page.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";

export default linkPage(({ token }) => {
  async function onSubmit(_, element) {
    await api.post("/opt-outs", { token });
    const text = "We will send you no more invitations. Whoever writes to you is told that their message did not arrive.";
    replaceCard(element, outcome("check", "You will hear no more", text));
  }
  return card(
    "Hear no more",
    h("p", "We will stop inviting you, for good. Any mail that is waiting for you here is erased unread."),
    linkForm({ submit: "Stop all invitations", onSubmit }),
  );
});
