// Adds to pages that already work without it.

import { addCompletion } from "./complete.js";
import { addDefining } from "./define.js";
import { addGestures } from "./map.js";
import { addReview } from "./review.js";

/** @param {string} name @param {string} value */
function remember(name, value) {
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

document.querySelector("#theme")?.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  remember("ciyi-theme", dataset.theme);
});

addEventListener("click", ({ target }) => {
  const language = target instanceof Element && target.getAttribute("data-language");
  if (language) remember("ciyi-lang", language);
});

addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.cookie) return;
  remember(target.dataset.cookie, new URLSearchParams({ name: target.value.trim() }).toString());
  // The page may have a form for each of several senses.
  for (const other of document.getElementsByName("reviewer")) {
    if (other instanceof HTMLInputElement && other !== target) other.value = target.value;
  }
});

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

const card = document.querySelector("#card");
if (card instanceof HTMLFormElement) addReview(card);
if (document.querySelector("form.define")) addDefining();
