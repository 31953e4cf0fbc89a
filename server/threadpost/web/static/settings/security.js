import { api } from "../core/api.js";
import { me } from "../core/session.js";
import { usernameHint } from "../entry/fields.js";
import { dayAndTime } from "../ui/format.js";
import { form, newPasswordField } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { currentPasswordField, entryList, redrawn, section } from "./parts.js";
import { secondFactor } from "./second-factor.js";

const EVENTS = {
  "account.opened": "Account opened",
  "account.disabled": "Account disabled",
  "account.enabled": "Account enabled",
  "alias.removed": "Alias removed",
  "alias.added": "Alias added",
  "password.changed": "Password changed",
  "password.reset": "Password reset",
  "real_email.changed": "Real address changed",
  "real_email.removed": "Real address removed",
  "recovery_code.used": "Recovery code used",
  "recovery_codes.replaced": "Recovery codes replaced",
  "session.started": "Signed in",
  "session.revoked": "A session was signed out",
  "sign_in.failed": "Failed attempt to sign in",
  "token.created": "API token created",
  "token.revoked": "API token revoked",
  "totp.enabled": "Second factor turned on",
  "totp.disabled": "Second factor turned off",
};

export default async function security() {
  const [factor, { items: events }] = await Promise.all([
    redrawn(secondFactor),
    api.get("/audit", { limit: 10 }),
  ]);
  return [
    section("Password", "Changing it signs out every other device.", passwordForm()),
    section(
      "Second factor",
      "A code from an app on your phone, asked for with your password.",
      factor,
    ),
    section(
      "Recent activity",
      "If any of it was not you, change your password.",
      entryList(events.map(activity), "Nothing yet."),
    ),
  ];
}

function passwordForm() {
  async function onSubmit(values, element) {
    await api.put("/me/password", values);
    element.reset();
    toast("Password changed");
  }
  const fields = [
    usernameHint(me.address),
    currentPasswordField("Current password"),
    newPasswordField("New password", "new_password"),
  ];
  return form({ submit: "Change password", onSubmit }, fields);
}

function activity({ event, at, ip }) {
  return {
    title: EVENTS[event] ?? event,
    detail: `${dayAndTime(at)} · ${ip ?? "by the operator"}`,
  };
}
