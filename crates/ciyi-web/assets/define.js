// The form that writes a sense: its search for a hypernym, and saving one form among several.

import { fieldsOf } from "./review.js";

/** @param {Response} response */
async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html").body;
}

/** Lists the senses of the word in a form's search box. @param {HTMLInputElement} box */
async function search(box) {
  const query = box.value;
  const parameters = new URLSearchParams({ q: query, lang: document.documentElement.lang });
  const page = await parse(await fetch(`/define/hypernyms?${parameters.toString()}`));
  const found = page.querySelector(".failure") ?? page;
  // Answers may overtake each other.
  if (box.value === query) box.form?.querySelector(".found")?.replaceChildren(...found.childNodes);
}

/** Puts the new sense, or the form with its fault, in the form's place. @param {HTMLFormElement} form */
async function saveInPlace(form) {
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const body = new URLSearchParams([...fieldsOf(form), ["inline", "true"]]);
  const page = await fetch(form.action, { method: "POST", body }).then(parse, () => null);
  form.removeAttribute("aria-busy");
  const answer = page?.querySelector(".define, .own");
  if (answer) return form.replaceWith(answer);
  const warning = form.querySelector(".warning");
  const failure = page?.querySelector(".failure");
  if (failure) warning?.replaceChildren(failure);
  warning?.removeAttribute("hidden");
}

export function addDefining() {
  const hasSeveral = document.querySelectorAll("form.define").length > 1;

  addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    if (target.name === "find") void search(target);
    if (target.name === "pos") target.dataset.typed = "true";
    // A new sense takes its hypernym's tags, until the reviewer types others.
    const tags = target.form?.querySelector("[name=sense][value=''] ~ .signature [name=pos]:not([data-typed])");
    if (target.dataset.pos && tags instanceof HTMLInputElement) tags.value = target.dataset.pos;
  });

  addEventListener("keydown", (event) => {
    const isInSearch = event.target instanceof HTMLInputElement && event.target.name === "find";
    if (isInSearch && event.key === "Enter") event.preventDefault();
  });

  addEventListener("submit", (event) => {
    const form = event.target;
    if (!hasSeveral || !(form instanceof HTMLFormElement) || !form.matches(".define")) return;
    event.preventDefault();
    void saveInPlace(form);
  });
}
