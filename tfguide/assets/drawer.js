// The theme opens its drawer from a <label>, which is not focusable. prose.css removes the closed
// drawer's links from the tab order, so this module adds keyboard control.

/** @param {AbortSignal} signal */
export function enableDrawerKeyboard(signal) {
  const toggle = document.getElementById("__drawer");
  const button = document.querySelector(".md-header__button[for=__drawer]");
  const drawer = document.querySelector(".md-sidebar--primary");
  if (!(toggle instanceof HTMLInputElement && button instanceof HTMLElement && drawer)) return;

  button.tabIndex = 0;
  button.role = "button";
  button.ariaLabel ??= drawer.querySelector("nav")?.ariaLabel ?? "Navigation";
  const updateAriaExpanded = () => (button.ariaExpanded = `${toggle.checked}`);
  updateAriaExpanded();
  toggle.addEventListener("change", updateAriaExpanded, { signal });

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (event.target === button && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      event.stopPropagation(); // or the theme would click the label as well
      toggle.click();
      if (toggle.checked) findFirstLink(drawer)?.focus({ preventScroll: true });
    } else if (event.key === "Escape" && toggle.checked) {
      toggle.click();
      button.focus();
    }
  };
  document.addEventListener("keydown", onKeyDown, { signal });
  // Close when focus moves past the last link, to content that the drawer covers.
  const closeDrawer = () => toggle.checked && toggle.click();
  document.querySelector(".md-content")?.addEventListener("focusin", closeDrawer, { signal });
}

/** The drawer opens at the list that contains the current page. @param {Element} drawer */
function findFirstLink(drawer) {
  const list = drawer.querySelector(".md-nav__link--active")?.closest("ul") ?? drawer;
  return [...list.querySelectorAll("a")].find((link) => link.checkVisibility({ visibilityProperty: true }));
}
