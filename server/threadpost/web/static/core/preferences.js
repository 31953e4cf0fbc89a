// Choices that belong to this browser rather than to the account.

const KEY = "threadpost.preferences";
const DEFAULTS = { theme: "system", undoSeconds: 10, shortcuts: true, desktopNotifications: false };

export const preferences = () => ({ ...DEFAULTS, ...JSON.parse(localStorage.getItem(KEY)) });

export function prefer(choices) {
  localStorage.setItem(KEY, JSON.stringify({ ...preferences(), ...choices }));
  applyTheme();
}

export function applyTheme() {
  document.documentElement.dataset.theme = preferences().theme;
}
