import { applyTheme } from "./core/preferences.js";
import { startRouter } from "./core/router.js";
import { sessionResumed } from "./head-start.js";
import { failure } from "./ui/states.js";
import { toastError } from "./ui/toast.js";

// An action that does not handle its own failure still tells the person.
addEventListener("unhandledrejection", (event) => {
  if (event.reason?.name === "AbortError") return event.preventDefault();
  if (event.reason?.name === "ApiError") event.preventDefault();
  toastError(event.reason);
});

applyTheme();
try {
  await sessionResumed;
  startRouter();
} catch (error) {
  document.getElementById("app").replaceChildren(failure(error, () => location.reload()));
}
