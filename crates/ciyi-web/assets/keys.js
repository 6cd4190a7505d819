// One key for each control that names it in `data-key`.

export function addKeys() {
  // A second key before the next card has come would judge this card twice.
  let isLeaving = false;
  addEventListener("submit", () => (isLeaving = true));
  addEventListener("pageshow", () => (isLeaving = false));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing || isLeaving) return;
    const active = document.activeElement;
    if (active instanceof HTMLElement && active.matches("input:not([type=checkbox]), textarea, select")) {
      if (active.closest("#card") && ["Escape", "Enter"].includes(event.key)) active.blur();
      return;
    }
    const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
    if (!(control instanceof HTMLElement)) return;
    event.preventDefault();
    if (control instanceof HTMLInputElement) control.focus();
    else control.click();
  });
}
