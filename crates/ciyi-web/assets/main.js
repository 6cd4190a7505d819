// Adds to pages that already work without it.

import { addCompletion } from "./complete.js";
import { addKeys } from "./keys.js";
import { addGestures } from "./map.js";

/** @param {string} name @param {string} value */
function remember(name, value) {
  document.cookie = `ciyi-${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

document.querySelector("#theme")?.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  remember("theme", dataset.theme);
});

for (const link of document.querySelectorAll("[data-language]")) {
  link.addEventListener("click", () => remember("lang", link.getAttribute("data-language") ?? ""));
}

const box = document.querySelector("#q");
const list = document.querySelector("#completions");
if (box instanceof HTMLInputElement && list instanceof HTMLElement) {
  addCompletion(box, list);
  // Empty fields would only clutter the address.
  box.form?.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || document.activeElement?.matches("input, textarea, select")) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
}

for (const figure of document.querySelectorAll("figure.map")) addGestures(figure);
addKeys();
