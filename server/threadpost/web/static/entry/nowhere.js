import { button } from "../ui/buttons.js";
import { outcome } from "../ui/card.js";

export default function nowhere() {
  const text =
    "The link may be mistyped or cut short. If it came by email, copy all of it and try again.";
  return outcome("help", "There is no such page", text, button("Go to Threadpost", { href: "#/" }));
}
