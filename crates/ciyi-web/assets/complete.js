// Completes the last term of the query. It keeps quiet while an input method is composing, since
// the arrow keys and Enter then belong to that.

const LAST_TERM = /[^\s+＋−－,，、-]+$/u;

/** @param {HTMLInputElement} box @param {HTMLElement} list */
export function addCompletion(box, list) {
  /** @type {string[]} */
  let words = [];
  let chosen = -1;
  let request = new AbortController();

  /** @param {{word: string, pinyin: string | null}[]} completions */
  function show(completions) {
    request.abort();
    words = completions.map(({ word }) => word);
    list.replaceChildren(
      ...completions.map(({ word, pinyin }, index) => {
        const item = Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option" });
        item.append(word, Object.assign(document.createElement("small"), { textContent: pinyin }));
        // Not `click`, which comes after the box has lost the focus and the list has closed.
        item.addEventListener("mousedown", (event) => {
          event.preventDefault();
          accept(index);
        });
        return item;
      }),
    );
    list.hidden = words.length === 0;
    box.ariaExpanded = String(!list.hidden);
    choose(-1);
  }

  /** @param {number} index */
  function choose(index) {
    chosen = index;
    [...list.children].forEach((item, i) => (item.ariaSelected = String(i === index)));
    box.setAttribute("aria-activedescendant", index < 0 ? "" : `completion-${index}`);
  }

  /** @param {number} index */
  function accept(index) {
    box.value = box.value.replace(LAST_TERM, () => words[index]);
    show([]);
    box.form?.requestSubmit();
  }

  async function suggest() {
    const term = box.value.match(LAST_TERM)?.[0];
    if (!term || !box.form) return show([]);
    const form = new FormData(box.form);
    const query = new URLSearchParams({ q: term });
    for (const name of ["model", "script"]) query.set(name, String(form.get(name) ?? ""));
    request.abort();
    request = new AbortController();
    try {
      const response = await fetch(`/api/complete?${query}`, { signal: request.signal });
      show(response.ok ? await response.json() : []);
    } catch {
      // A later key has replaced this request, or the server is gone; the box works either way.
    }
  }

  box.addEventListener("input", (event) => event instanceof InputEvent && event.isComposing || suggest());
  box.addEventListener("compositionstart", () => show([]));
  box.addEventListener("compositionend", suggest);
  box.addEventListener("blur", () => show([]));
  box.addEventListener("keydown", (event) => {
    if (event.isComposing || list.hidden) return;
    if (event.key === "ArrowDown") choose((chosen + 1) % words.length);
    else if (event.key === "ArrowUp") choose((chosen <= 0 ? words.length : chosen) - 1);
    else if (event.key === "Escape") show([]);
    else if (event.key === "Enter" && chosen >= 0) accept(chosen);
    else return;
    event.preventDefault();
  });
}
