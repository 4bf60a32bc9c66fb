"""Browser options and init scripts for tests: a phone, Save-Data, and accessibility checks."""

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
SAVE_DATA = "Object.defineProperty(navigator.connection, 'saveData', {value: true})"
# Material then never fetches or parses its search index. A route would slow every request.
SKIP_SEARCH_INDEX = """{
    const open = XMLHttpRequest.prototype.open;
    XMLHttpRequest.prototype.open = function (method, url, ...options) {
        if (String(url).endsWith("/search_index.json")) this.send = () => {};
        open.call(this, method, url, ...options);
    };
}"""
# Axe would otherwise also describe each element that passes, which is slow on a long page.
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}
