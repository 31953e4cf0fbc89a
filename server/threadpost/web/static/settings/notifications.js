import { api } from "../core/api.js";
import { prefer, preferences } from "../core/preferences.js";
import { button } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { ADDRESS, checkbox, field } from "../ui/forms.js";
import { note } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { entryList, redrawn, section, withPassword } from "./parts.js";

export default async function notifications() {
  const { password_reset: hasEmail } = await api.get("/domain");
  const about =
    "Where you get ordinary email. Password resets and notifications go there; what people write to you never does.";
  const realAddress = hasEmail
    ? await redrawn(realEmail)
    : note("info", "This Domain sends no ordinary email.");
  return [
    section("On this device", "While Threadpost is open and you are in another window.", desktop()),
    section("Real address", about, realAddress),
  ];
}

function desktop() {
  if (!globalThis.Notification) return note("info", "This browser shows no desktop notifications.");
  const problem = h(".problem", { role: "alert" });
  async function onchange({ target }) {
    const isRefused = target.checked && (await Notification.requestPermission()) !== "granted";
    target.checked &&= !isRefused;
    prefer({ desktopNotifications: target.checked });
    fill(
      problem,
      isRefused &&
        note(
          "warning",
          "Your browser blocks notifications from this site. Allow them in its site settings, and try again.",
        ),
    );
  }
  const checked = preferences().desktopNotifications && Notification.permission === "granted";
  return [
    checkbox("Desktop notifications", {
      hint: "They show the sender and the subject.",
      checked,
      onchange,
    }),
    problem,
  ];
}

async function realEmail(redraw) {
  const { real_email: address, pending, notifications: isOn } = await api.get("/me/real-email");
  const remove = button("Remove", { kind: "quiet", onclick: () => removeAddress().then(redraw) });
  const entries = address ? [{ title: address, detail: "Confirmed", action: remove }] : [];
  return [
    entryList(
      entries,
      "None yet. Without one, only the Domain’s operator can reset your password.",
    ),
    pending &&
      note("warning", "Open the link that we sent to ", h("b", pending), " to confirm it."),
    h(
      ".actions",
      button(address || pending ? "Change address" : "Add an address", {
        onclick: () => changeAddress().then(redraw),
      }),
    ),
    address && emailSwitch(isOn),
  ];
}

function emailSwitch(isOn) {
  async function onchange({ target }) {
    const wanted = target.checked;
    await api.patch("/me/real-email", { notifications: wanted }).catch((error) => {
      target.checked = !wanted;
      throw error;
    });
    toast(wanted ? "Email notifications are on" : "Email notifications are off");
  }
  const hint = "A short note with a link, spaced out so that a busy day is not a flood.";
  return checkbox("Email me about new mail", { hint, checked: isOn, onchange });
}

function changeAddress() {
  const onSubmit = (values) => api.put("/me/real-email", values);
  const hint = "We will email it a link. Nothing changes until you open that.";
  return withPassword(
    "Set your real address",
    { submit: "Send the link", onSubmit },
    field("Real address", "real_email", { ...ADDRESS, hint, autocomplete: "email" }),
  );
}

function removeAddress() {
  const onSubmit = (values) => api.post("/me/real-email/remove", values);
  const text = h("p", "You will get no notifications, and cannot reset your password by email.");
  return withPassword(
    "Remove your real address?",
    { submit: "Remove", kind: "danger", onSubmit },
    text,
  );
}
