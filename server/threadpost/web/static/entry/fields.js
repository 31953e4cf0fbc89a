import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";

/** Someone who types only "ann" means her address here. */
export const withDomain = (typed, domain) =>
  typed.includes("@") ? typed : `${typed.trim()}@${domain}`;

export function codeField() {
  const hint = "The six digits from your authenticator app, or one of your recovery codes.";
  return field("Code", "code", { hint, autocomplete: "one-time-code", autocapitalize: "none" });
}

/** Tells a password manager whose new password this is. */
export const usernameHint = (address) =>
  h("input", { hidden: true, autocomplete: "username", value: address });

export const backToSignIn = () => h(".links", h("a", { href: "#/" }, "Back to sign in"));
