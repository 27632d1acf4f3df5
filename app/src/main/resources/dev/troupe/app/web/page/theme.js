// The page follows the system's theme until a person picks the other.

const THEME = "troupe-theme";
const root = document.documentElement;

root.style.colorScheme = localStorage.getItem(THEME) ?? "";

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  root.style.colorScheme = next === system ? "" : next;
  localStorage.setItem(THEME, root.style.colorScheme);
}
