import { api } from "../core/api.js";
import { me } from "../core/session.js";
import { usernameHint } from "../entry/fields.js";
import { dayAndTime } from "../ui/format.js";
import { form, newPasswordField } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { currentPasswordField, entryList, redrawn, section } from "./parts.js";
import { secondFactor } from "./second-factor.js";

export default async function security() {
  const [factor, { items: events }] = await Promise.all([redrawn(secondFactor), api.get("/audit", { limit: 10 })]);
  return [
    section("Password", "Changing it signs out every other device.", passwordForm()),
    section("Second factor", "A code from an app on your phone, asked for with your password.", factor),
    section("Recent activity", "If any of it was not you, change your password.", entryList(events.map(activity), "Nothing yet.")),
  ];
}

function passwordForm() {
  async function onSubmit(values, element) {
    await api.put("/me/password", values);
    element.reset();
    toast("Password changed");
  }
  const fields = [usernameHint(me.address), currentPasswordField("Current password"), newPasswordField("New password", "new_password")];
  return form({ submit: "Change password", onSubmit }, fields);
}

/** "real_email.changed" reads as "Real address changed". */
function activity({ event, at, ip }) {
  const words = event.replace("totp", "second factor").replace("real_email", "real address").replace(/[._]/g, " ");
  return { title: words[0].toUpperCase() + words.slice(1), detail: `${dayAndTime(at)} · ${ip ?? "by the operator"}` };
}
