// Review by keyboard. Keys wait their turn, so each applies to the card that the one before led to,
// and only the parts of the page that differ are swapped, so what was typed stays.

/** The keys that log a verdict, which takes the note with it. */
const VERDICT_KEYS = "ambrxyv";
const OTHER_KEYS = "suzt123456789";
/** The same key again after this long, with no new card yet, is impatience and not a second verdict. */
const PATIENCE_MS = 500;
/** How long after the last letter of a name the buttons are asked for again, as they depend on it. */
const NAME_PAUSE_MS = 500;

/** @typedef {{ key: string, time: number, note: string, run: () => Promise<boolean> }} Step */

/** @param {HTMLFormElement} card */
export function addReview(card) {
  const note = card.querySelector("input[name=note]");
  const name = card.querySelector("input[name=reviewer]");
  /** The first is under way. @type {Step[]} */
  const steps = [];
  let nameTimer = 0;

  /** @param {string | undefined} text */
  function warn(text) {
    const line = document.createElement("p");
    line.className = "warning";
    line.textContent = text ?? "";
    document.querySelector("#message")?.append(line);
  }

  /** Takes the note out of its field. */
  function takeNote() {
    if (!(note instanceof HTMLInputElement)) return "";
    const text = note.value;
    note.value = "";
    return text;
  }

  /** Puts back the notes of steps that logged nothing. @param {Step[]} unused */
  function returnNotes(unused) {
    if (!(note instanceof HTMLInputElement)) return;
    note.value = [...unused.map((step) => step.note), note.value].filter(Boolean).join(" ");
  }

  /**
   * Shows the page that a request leads to, and says whether the request was carried out.
   * @param {string} url @param {RequestInit} options @param {boolean} isNewPlace
   */
  async function load(url, options = {}, isNewPlace = true) {
    let response, text;
    try {
      response = await fetch(url, options);
      text = await response.text();
    } catch {
      warn(card.dataset.unsent);
      return false;
    }
    const page = new DOMParser().parseFromString(text, "text/html");
    const action = page.querySelector("#card")?.getAttribute("action");
    if (!action) {
      warn(page.querySelector(".failure")?.textContent ?? card.dataset.unsent);
      return false;
    }
    if (response.ok && isNewPlace) {
      // Back then leads to the card that was here, and not to whatever follows it by then.
      const here = new URL(card.getAttribute("action") ?? "", location.href);
      here.searchParams.delete("done");
      history.replaceState(null, "", here);
      history.pushState(null, "", response.url);
    }
    card.setAttribute("action", action);
    for (const part of [...page.querySelectorAll("[data-part]")]) document.getElementById(part.id)?.replaceWith(part);
    return response.ok;
  }

  /** @param {Element | null} control @param {string} text The note. */
  async function use(control, text) {
    const href = control?.getAttribute("href") ?? control?.getAttribute("data-href");
    if (href) return load(href);
    // A key that this card has no use for must not let the next ones loose on it.
    if (!(control instanceof HTMLButtonElement) || !card.reportValidity()) return false;
    const body = new URLSearchParams(fieldsOf(card));
    body.set("action", control.value);
    body.set("note", text);
    return load(card.getAttribute("action") ?? "", { method: "POST", body });
  }

  /** @param {Step} step */
  async function enqueue(step) {
    clearTimeout(nameTimer);
    if (steps.push(step) > 1) return;
    card.setAttribute("aria-busy", "true");
    while (steps[0]) {
      if (await steps[0].run()) {
        steps.shift();
      } else {
        if (steps.length > 1) warn(card.dataset.dropped);
        returnNotes(steps.splice(0));
      }
    }
    card.removeAttribute("aria-busy");
  }

  /** @param {string} key @param {() => Element | null} control */
  function press(key, control) {
    const text = key && VERDICT_KEYS.includes(key) ? takeNote() : "";
    void enqueue({ key, time: performance.now(), note: text, run: () => use(control(), text) });
  }

  /** @param {() => string} url @param {boolean} isNewPlace */
  function visit(url, isNewPlace) {
    void enqueue({ key: "", time: performance.now(), note: "", run: () => load(url(), {}, isNewPlace) });
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
    const active = document.activeElement;
    if (active instanceof HTMLElement && active.matches("input:not([type=checkbox]), textarea, select")) {
      if (card.contains(active) && ["Escape", "Enter"].includes(event.key)) active.blur();
      return;
    }
    const key = event.key.toLowerCase();
    if (key.length !== 1 || !(VERDICT_KEYS + OTHER_KEYS + "n").includes(key)) return;
    event.preventDefault();
    const last = steps.at(-1);
    if (key === "n") {
      if (note instanceof HTMLInputElement) note.focus();
    } else if (last?.key !== key || performance.now() - last.time < PATIENCE_MS) {
      press(key, () => document.querySelector(`[data-key="${key}"]`));
    }
  });

  addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || !(event.target instanceof Element)) return;
    const control = event.target.closest("#card button, [data-href], main a[href^='/review?']");
    if (!control) return;
    event.preventDefault();
    // A click is on what was drawn. The second of a double click may land on the next card.
    const isUnderWay = steps.some((step) => step.key);
    if (isUnderWay || event.detail > 1) return;
    press(control.getAttribute("data-key") ?? "click", () => control);
  });

  addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    const filled = fieldsOf(form).filter(([, value]) => value);
    if (form !== card) visit(() => `/review?${new URLSearchParams(filled).toString()}`, true);
  });

  addEventListener("popstate", () => visit(() => location.href, false));

  // A note outlasts a visit to another page, or a change of language, if the card is the same.
  if (note instanceof HTMLInputElement) {
    const key = () => `ciyi-note ${fieldsOf(card).filter(([field]) => field.startsWith("old_hyp")).join()}`;
    note.value ||= sessionStorage.getItem(key()) ?? "";
    sessionStorage.removeItem(key());
    addEventListener("pagehide", () => sessionStorage.setItem(key(), note.value));
  }

  if (name instanceof HTMLInputElement) {
    name.addEventListener("input", () => {
      clearTimeout(nameTimer);
      nameTimer = setTimeout(() => visit(() => card.getAttribute("action") ?? "", false), NAME_PAUSE_MS);
    });
  }
}

/** A form's names and values. @param {HTMLFormElement} form @returns {[string, string][]} */
export function fieldsOf(form) {
  return [...new FormData(form)].map(([name, value]) => [name, typeof value === "string" ? value : ""]);
}
