// The second link of a claim. It opens on the claimant's own Domain, which vouches for them.

import { api } from "../core/api.js";
import { me } from "../core/session.js";
import signIn from "../entry/sign-in.js";
import { button } from "../ui/buttons.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/forms.js";

export default function claim({ params: { registrar, token } }) {
  if (!me) return signIn();

  async function onSubmit(_, element) {
    try {
      await api.post("/claims", { registrar, token: token.replace(/\W+$/, "") });
    } catch (error) {
      if (!(error.code in OBSTACLES)) throw error;
      return replaceCard(element, OBSTACLES[error.code](error, registrar));
    }
    const text = "Your conversations will appear in your Inbox as their authors' Domains send them.";
    replaceCard(element, outcome("check", "Your mail is on its way", text, toInbox("primary")));
  }
  return card(
    "Move your waiting mail",
    h("p", "Bring what waits for you at ", h("b", registrar), " to ", h("b", me.address), "?"),
    h("p", `We will tell ${registrar} your real address. Later mail to that address will come here too.`),
    form({ submit: "Move my mail", beside: toInbox("plain"), onSubmit }),
  );
}

const toInbox = (kind) => button("Go to Inbox", { kind, href: "#/inbox" });

const OBSTACLES = {
  real_email_unconfirmed: (error) =>
    outcome("mail", "Confirm your real address first", error.message,
      button("Open Settings", { kind: "primary", href: "#/settings/notifications" })),
  invalid_token: (error, registrar) =>
    outcome("alert", "This link did not work", `${error.message} If it has expired, start again with a new invitation.`,
      button("Get a new invitation", { kind: "primary", href: `https://webmail.${registrar}/#/invitations` }),
      toInbox("plain")),
};
