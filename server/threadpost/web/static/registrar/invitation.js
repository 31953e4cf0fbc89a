// An invitation is used in one of two ways: a password here, or the name of an account elsewhere.

import { api } from "../core/api.js";
import { enter } from "../core/session.js";
import { linkForm, linkPage } from "../entry/link-page.js";
import { button } from "../ui/buttons.js";
import { card, outcome, replaceCard } from "../ui/card.js";
import { h } from "../ui/dom.js";
import { ADDRESS, field, newPasswordField } from "../ui/forms.js";

export default linkPage(openHere, "/invitations/inspect");

function openHere(invitation) {
  const { token, inviter, real_email, address, thread_count } = invitation;
  const onSubmit = async ({ name, password }) =>
    enter((await api.post("/claims/password", { token, name, password })).token, "/inbox");
  const waiting = thread_count > 1 ? `${thread_count} conversations are` : "The conversation is";
  const signIn = { value: address, readonly: true, autocomplete: "username", hint: "You will sign in with this." };
  return card(
    "You have mail",
    h("p", h("b", inviter), ` wrote to ${real_email}. ${waiting} waiting. Choose a password to read and answer.`),
    linkForm(
      { submit: "Open my mailbox", onSubmit },
      field("Your address here", "address", signIn),
      field("Your name", "name", { required: false, autocomplete: "name", autofocus: true }),
      newPasswordField("Password"),
    ),
    switchTo("I already have a Threadpost account", () => moveElsewhere(invitation)),
  );
}

function moveElsewhere(invitation) {
  const { token, real_email } = invitation;
  async function onSubmit({ address }, element) {
    await api.post("/claims/account", { token, address });
    const text = `We are sending a second link to ${real_email}. Open it within an hour, and sign in as ${address}.`;
    replaceCard(element, outcome("mail", "Check your email", text));
  }
  const hint = `Its settings must have ${real_email} as your confirmed real address.`;
  return card(
    "Move your mail",
    h("p", "Your conversations will go on in the account that you name, on any Threadpost Domain."),
    linkForm(
      { submit: "Send the second link", onSubmit },
      field("Your account", "address", { ...ADDRESS, hint, autofocus: true }),
    ),
    switchTo("Open a mailbox here instead", () => openHere(invitation)),
  );
}

function switchTo(label, other) {
  return button(label, { kind: "quiet", onclick: (event) => replaceCard(event.target, other()) });
}
