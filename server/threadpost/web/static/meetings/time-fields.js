// The start, end and zone of a meeting. They are on that zone's clocks, and the server reads them so.

import { h } from "../ui/dom.js";
import { checkbox, field, select } from "../ui/forms.js";
import { addDays, daysOf, onClocks, today, VIEWER_ZONE } from "./days.js";
import { sayZone } from "./words.js";

const HOUR_MS = 3_600_000;

const asNumber = (clocks) => Date.parse(`${clocks}Z`);
const later = (clocks, ms) => onClocks(asNumber(clocks) + ms, "UTC");

function firstTimes(meeting, { start, day }) {
  if (meeting?.all_day) {
    const [first, last] = daysOf(meeting);
    return [`${first}T09:00`, `${last}T10:00`];
  }
  if (meeting) return [meeting.start, meeting.end].map((it) => onClocks(it, meeting.time_zone));
  start ??= day === today() ? `${onClocks(Date.now() + HOUR_MS).slice(0, 13)}:00` : `${day}T09:00`;
  return [start, later(start, HOUR_MS)];
}

function moment(label, name, value) {
  const day = h("input", { type: "date", required: true });
  const time = h("input.input", { type: "time", required: true, "aria-label": `${label} at` });
  const set = (clocks) => ([day.value, time.value] = clocks.split("T"));
  const get = () => `${day.value}T${time.value || "00:00"}`;
  set(value);
  return { element: h(".moment", field(label, name, { control: day }), time), day, time, set, get };
}

export function timeFields(meeting, wish) {
  const [first, last] = firstTimes(meeting, wish);
  const [start, end] = [moment("Starts", "start", first), moment("Ends", "end", last)];
  const own = meeting?.time_zone ?? VIEWER_ZONE;
  const zones = [...new Set([own, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  const isFixed = Boolean(meeting?.occurrence);
  const zone = select(
    zones.map((it) => [it, sayZone(it)]),
    own,
    { disabled: isFixed },
  );
  const allDay = checkbox("All day", {
    checked: Boolean(meeting?.all_day),
    disabled: isFixed,
    onchange: showTimes,
  });
  const isAllDay = () => allDay.control.checked;
  function showTimes() {
    for (const { time } of [start, end]) time.hidden = time.disabled = isAllDay();
  }
  function read() {
    const times = isAllDay()
      ? { start: start.day.value, end: addDays(end.day.value, 1) }
      : { start: start.get(), end: end.get() };
    return isFixed ? times : { ...times, time_zone: zone.value, all_day: isAllDay() };
  }
  keepLength(start, end);
  showTimes();
  const element = h(
    ".pairs",
    start.element,
    end.element,
    field("Time zone", "time_zone", { control: zone }),
    allDay,
  );
  return { element, read, firstDay: start.day };
}

/** Moving the start moves the end with it. */
function keepLength(start, end) {
  const measure = () => asNumber(end.get()) - asNumber(start.get());
  let length = measure();
  end.element.addEventListener("change", () => (length = measure() || length));
  start.element.addEventListener("change", () => {
    if (start.day.value >= "1900" && !isNaN(asNumber(start.get())))
      end.set(later(start.get(), length));
  });
}
