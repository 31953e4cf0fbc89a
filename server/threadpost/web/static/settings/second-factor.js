import { api } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { ask, dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { field } from "../ui/forms.js";
import { note } from "../ui/states.js";
import { secret, withPassword } from "./parts.js";

export async function secondFactor(redraw) {
  const { enabled, recovery_codes_left: left } = await api.get("/me/totp");
  const action = (label, run) => button(label, { onclick: () => run().then(redraw) });
  if (!enabled)
    return [
      note("info", "Off. Your password alone opens this account."),
      h(".actions", action("Set up a second factor", setUp)),
    ];
  return [
    note(left > 2 ? "good" : "warning", `On, with ${plural(left, "recovery code")} left.`),
    h(".actions", action("New recovery codes", renewCodes), action("Turn off", turnOff)),
  ];
}

const posting = (route) => (values) => api.post(route, values);

async function setUp() {
  const offer = await withPassword("Set up a second factor", {
    submit: "Continue",
    onSubmit: posting("/me/totp"),
  });
  if (!offer) return;
  let confirmed;
  const onSubmit = async (values) => (confirmed = await api.post("/me/totp/confirm", values));
  await ask(
    "Scan this with your authenticator app",
    { submit: "Turn on", onSubmit },
    h("img.qr", {
      src: `data:image/svg+xml,${encodeURIComponent(offer.qr_svg)}`,
      alt: "QR code of the key below",
    }),
    h("p.hint", "Or type this key into it:"),
    secret(offer.secret),
    field("Code from the app", "code", {
      inputmode: "numeric",
      autocomplete: "one-time-code",
      autofocus: true,
    }),
  );
  if (confirmed) showCodes(confirmed);
}

async function renewCodes() {
  const options = { submit: "Make new codes", onSubmit: posting("/me/totp/recovery-codes") };
  const renewed = await withPassword(
    "New recovery codes",
    options,
    h("p", "The old ones will stop working."),
  );
  if (renewed) showCodes(renewed);
}

function turnOff() {
  return withPassword("Turn off the second factor?", {
    submit: "Turn off",
    kind: "danger",
    onSubmit: posting("/me/totp/disable"),
  });
}

function showCodes({ recovery_codes: codes }) {
  const text =
    "Each signs you in once if you lose your phone. Keep them somewhere safe: they are not shown again.";
  const done = button("I have saved them", { kind: "primary", onclick: () => shown.close() });
  const shown = dialog(
    "Your recovery codes",
    h(".form", h("p", text), secret(codes.join("\n")), h(".actions", done)),
  );
}
