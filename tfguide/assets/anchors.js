// If the reader scrolls while a page is being fetched, Material's instant navigation applies that
// scroll position to the new page and ignores the fragment of the clicked link.

/** @type {string | undefined} */
let clickedUrl;

addEventListener(
  "click",
  ({ target }) => (clickedUrl = target instanceof Element ? target.closest("a")?.href : undefined),
  { capture: true },
);

/** Call after the new page is inserted. Back and Forward keep their restored scroll position. */
export function scrollToAnchor() {
  const anchor = clickedUrl === location.href ? location.hash.slice(1) : "";
  clickedUrl = undefined;
  if (!anchor) return;
  const targets = [...document.querySelectorAll("[id]")];
  targets.find(({ id }) => id === anchor || encodeURI(id) === anchor)?.scrollIntoView();
}
