import { ask } from "./dialog.js";
import { dayAndTime } from "./format.js";
import { field } from "./forms.js";
import { menu } from "./menu.js";

function at(daysAhead, hour) {
  const time = new Date();
  time.setDate(time.getDate() + daysAhead);
  time.setHours(hour, 0, 0, 0);
  return time;
}

function usualTimes() {
  const [day, hour] = [new Date().getDay(), new Date().getHours()];
  return [
    hour < 17 && ["This evening", at(0, 18)],
    ["Tomorrow morning", at(1, 8)],
    ["Tomorrow afternoon", at(1, 13)],
    day >= 1 && day <= 4 && ["This weekend", at(6 - day, 8)],
    day !== 0 && ["Next week", at(8 - day, 8)],
  ].filter(Boolean);
}

/** A time as <input type="datetime-local"> wants it. */
const localInputValue = (time) =>
  new Date(time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** Offers times to come, and calls `onPick` with one in RFC 3339. */
export function timeMenu(anchor, title, onPick, extras = []) {
  function askForTime() {
    const limits = { min: localInputValue(new Date()), value: localInputValue(at(1, 8)) };
    const onSubmit = ({ time }) => onPick(new Date(time).toISOString());
    ask(
      title,
      { submit: "Set time", onSubmit },
      field("Date and time", "time", { type: "datetime-local", ...limits }),
    );
  }
  const item = ([label, time]) => ({
    label,
    detail: dayAndTime(time),
    run: () => onPick(time.toISOString()),
  });
  const custom = { label: "Pick a date and time…", icon: "calendar", run: askForTime };
  menu(anchor, title, [...usualTimes().map(item), "-", custom, ...extras]);
}
