"""Search a site that Material made, as a reader does."""

from playwright.sync_api import expect

_BEST_OF_EACH_PAGE = """items => items.map(item => [...item.querySelectorAll(":scope > a")].at(-1))
    .map(link => link.href.split("/under/here/")[1])"""


def results_for(page, query):
    """The best section of each page that is found, in order."""
    box, count = page.locator(".md-search__input"), page.locator(".md-search-result__meta")
    for text in ("", query):
        box.fill(text)  # with no key event, like a paste by mouse
        expect(count).to_contain_text("matching" if text else "Type to start")
    return page.locator(".md-search-result__item").evaluate_all(_BEST_OF_EACH_PAGE)
