// The page behind an emailed link. Opening it changes nothing, so a mail scanner does no harm.

import { api } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { outcome, replaceCard } from "../ui/card.js";
import { form } from "../ui/forms.js";

const WHAT_HAPPENED = {
  link_used: ["check", "This link has been used", "It works only once."],
  link_expired: [
    "clock",
    "This link has expired",
    "Links last only a short while, to keep your account safe.",
  ],
  link_replaced: [
    "mail",
    "This link is no longer valid",
    "It was withdrawn, or a newer one took its place. Look for the latest email.",
  ],
  link_unknown: [
    "help",
    "This link is not recognized",
    "It may be mistyped or cut short. Copy all of it from the email and try again.",
  ],
};

const WHAT_TO_DO = {
  signup: ["If you have no account yet, sign up again.", "Sign up again", "/signup"],
  reset: ["If you still need a new password, ask for another link.", "Get a new link", "/reset"],
  setup: ["If you have no password yet, ask whoever runs this Domain for a new link."],
  "real-email": [
    "Settings shows your real address, and can send a new link.",
    "Open Settings",
    "/settings/notifications",
  ],
  unsubscribe: [
    "You can always turn these emails off in Settings.",
    "Open Settings",
    "/settings/notifications",
  ],
  invitation: [
    "If mail is still waiting for you, you can have a new invitation. If you set a password, sign in.",
    "Get a new invitation",
    "/invitations",
  ],
  "opt-out": [
    "Every invitation has this link at its foot.",
    "Get a new invitation",
    "/invitations",
  ],
  "waiting-mail": [
    "The copy is kept for 90 days. Your conversations are in the account that you moved them to.",
  ],
};

function explain(error) {
  const [icon, title, reason] = WHAT_HAPPENED[error.code];
  const [advice, label, route] = WHAT_TO_DO[location.hash.split("/")[1]] ?? [""];
  const remedy = label && button(label, { kind: "primary", href: `#${route}` });
  return outcome(icon, title, `${reason} ${advice}`, remedy, button("Sign in", { href: "#/" }));
}

/** A screen that shows `render(link)` for a good link, and otherwise says what is wrong with it. */
export function linkPage(render, inspect = "/links/inspect") {
  return async ({ params }) => {
    // A mail reader may take the full stop or bracket after a link for a part of it.
    const token = params.token.replace(/\W+$/, "").slice(0, 200);
    try {
      return render({ ...(await api.post(inspect, { token })), token });
    } catch (error) {
      if (error.code in WHAT_HAPPENED) return explain(error);
      throw error;
    }
  };
}

/** A `form` that uses up the link, which may have gone bad since the page opened. */
export function linkForm({ submit, onSubmit }, ...fields) {
  async function attempt(values, element) {
    try {
      await onSubmit(values, element);
    } catch (error) {
      if (!(error.code in WHAT_HAPPENED)) throw error;
      replaceCard(element, explain(error));
    }
  }
  return form({ submit, onSubmit: attempt }, fields);
}
