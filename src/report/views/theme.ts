import { button } from "./dom.js";

/** The page follows the system's theme until this button turns it to the other. */
export function addThemeButton(): void {
  const { dataset } = document.documentElement;
  const turn = (): void => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
  };
  const name = "Switch between light and dark";
  document.querySelector("header")?.append(button("", turn, { class: "theme", "aria-label": name, title: name }));
}
