// How a meeting repeats. What these fields cannot show of a rule is kept.

import { h } from "../ui/dom.js";
import { field, select } from "../ui/forms.js";
import { dayOf, weekdayOf } from "./days.js";
import { sayWeekday, UNITS, WEEKDAYS } from "./words.js";

const FREQUENCIES = [
  ["", "Never"],
  ["daily", "Daily"],
  ["weekly", "Weekly"],
  ["monthly", "Monthly"],
  ["yearly", "Yearly"],
];
const ENDINGS = [
  ["", "Never"],
  ["until", "On a date"],
  ["count", "After some times"],
];

const number = (value) => h("input", { type: "number", min: 1, max: 1000, required: true, value });

function reveal(element, isShown) {
  element.hidden = !isShown;
  for (const input of element.querySelectorAll("input")) input.disabled = !isShown;
}

export function repeatFields(meeting, { firstDay }) {
  const rule = meeting?.repeat ?? {};
  const frequency = select(FREQUENCIES, rule.frequency);
  const ending = select(
    ENDINGS,
    ["until", "count"].find((name) => rule[name]),
  );
  const [interval, count] = [number(rule.interval ?? 1), number(rule.count ?? 10)];
  const until = h("input", {
    type: "date",
    required: true,
    value: rule.until && dayOf(rule.until, meeting.time_zone),
  });
  const weekdays = weekdayBoxes(rule.weekdays ?? [], firstDay);
  const fields = {
    interval: field("Every", "repeat.interval", { control: interval }),
    ending: field("Stops", "ending", { control: ending }),
    until: field("Last day", "repeat.until", { control: until }),
    count: field("Times", "repeat.count", { control: count }),
  };
  function onchange() {
    fields.interval.firstChild.textContent = `Every how many ${UNITS[frequency.value]}s`;
    for (const name of ["interval", "ending"]) reveal(fields[name], frequency.value);
    for (const name of ["until", "count"])
      reveal(fields[name], frequency.value && ending.value === name);
    reveal(weekdays.element, frequency.value === "weekly");
  }
  function read() {
    if (!frequency.value) return { repeat: null };
    const { weekdays: days, month_days, extra } = frequency.value === rule.frequency ? rule : {};
    const repeat = {
      frequency: frequency.value,
      interval: interval.valueAsNumber,
      month_days,
      extra,
    };
    repeat.weekdays = frequency.value === "weekly" ? weekdays.read() : days;
    if (ending.value)
      repeat[ending.value] = ending.value === "until" ? until.value : count.valueAsNumber;
    return { repeat };
  }
  onchange();
  const parts = [fields.interval, weekdays.element, fields.ending, fields.until, fields.count];
  return {
    element: h(
      ".pairs",
      { onchange },
      field("Repeats", "frequency", { control: frequency }),
      parts,
    ),
    read,
  };
}

/** Until one is chosen, the tick follows the first day. */
function weekdayBoxes(chosen, firstDay) {
  let isChosen = chosen.length > 0;
  const box = (value, index) =>
    h("input", {
      type: "checkbox",
      value,
      checked: chosen.includes(value),
      "aria-label": sayWeekday(index, "long"),
    });
  const boxes = WEEKDAYS.map(box);
  function follow() {
    if (!isChosen) boxes.forEach((it, index) => (it.checked = index === weekdayOf(firstDay.value)));
  }
  firstDay.addEventListener("change", follow);
  follow();
  const attributes = {
    role: "group",
    "aria-label": "On these days",
    onchange: () => (isChosen = true),
  };
  return {
    element: h(
      ".weekdays",
      attributes,
      boxes.map((it, index) => h("label", it, sayWeekday(index, "short"))),
    ),
    read: () => (isChosen ? boxes.filter((it) => it.checked).map((it) => it.value) : []),
  };
}
