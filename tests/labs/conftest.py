"""A driver that works a lab as a reader does: by its labels, with real input events."""

import re
from itertools import product
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from readers import PHONE, SAVE_DATA, SKIP_SEARCH_INDEX

SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", ",")

SCROLL_UNTIL_READY = """name => {
    const root = document.querySelector(`.tfg-lab[data-lab="${name}"]`);
    root?.scrollIntoView();
    return root?.dataset.state === "ready";
}"""

# Sets controls by their labels, as their own events would, and reads the lab once it is at rest.
SWEEP = """async (root, cases) => {
    const text = selector => root.querySelector(selector)?.textContent;
    const seen = [];
    for (const settings of cases) {
        for (const [name, value] of Object.entries(settings)) {
            const label = [...root.querySelectorAll("label")].find(it => it.textContent === name);
            const input = label.querySelector("input");
            if (typeof value === "boolean") input.checked = value;
            else input.value = value;
            input.dispatchEvent(new Event("change"));
        }
        do await new Promise(requestAnimationFrame);
        while (text(".lab-status").startsWith("Training:"));
        const readouts = [...root.querySelectorAll(".lab-readout")];
        seen.push({
            status: text(".lab-status"),
            tone: root.querySelector(".lab-status").dataset.tone,
            readouts: readouts.map(readout => [...readout.children].map(it => it.textContent)),
            terms: [...root.querySelectorAll(".lab-term")].map(term => term.textContent),
            input: root.querySelector(".lab-inside canvas")?.toDataURL(),
            height: root.offsetHeight,
        });
    }
    return seen;
}"""


def parse_number(text):
    return float(text.translate(SUPERSCRIPTS).replace(" × 10", "e"))


class Lab:
    parse = staticmethod(parse_number)

    def __init__(self, page, site, name):
        self.page = page
        self.site = site
        self.name = name
        self.data = site.records[name].data
        self.root = page.locator(f'.tfg-lab[data-lab="{name}"]')
        self.status = self.root.get_by_role("status")

    def open(self, query=""):
        self.page.goto(f"{self.site.url}lessons/{self.name}/{query}", wait_until="commit")
        return self.scroll_into_view()

    def scroll_into_view(self):
        self.page.wait_for_function(SCROLL_UNTIL_READY, arg=self.name)
        expect(self.status).not_to_be_empty()
        self.root.evaluate("root => root.scrollIntoView()")
        return self

    def get_button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.get_button(name).click()

    def get_field(self, label):
        return self.root.get_by_role("spinbutton", name=label, exact=True)

    def get_slider(self, label):
        return self.root.get_by_role("slider", name=label, exact=True)

    def type(self, label, value):
        self.get_field(label).select_text()
        self.page.keyboard.type(f"{value}\n")

    def select_option(self, group, option):
        options = self.root.get_by_role("group", name=group, exact=True)
        options.get_by_role("radio", name=option, exact=True).check()

    def assert_status_contains(self, words):
        expect(self.status).to_contain_text(words)

    def get_readout(self, label):
        named = self.page.get_by_text(label, exact=True)
        return self.root.locator(".lab-readout").filter(has=named).locator(".lab-value")

    def read_number(self, label):
        self.frames()
        return parse_number(self.get_readout(label).inner_text())

    def read_column(self, index):
        self.frames()
        cells = self.root.locator(f"tbody tr > :nth-child({index})").all_inner_texts()
        return [parse_number(text) for text in cells if text != "?"]

    def get_drawing(self, series):
        """The path of a series in the first chart that has it."""
        self.frames()
        return self.root.locator(f'[data-series="{series}"]').first.get_attribute("d")

    def frames(self, count=2):
        self.page.evaluate(
            "async count => { while (count--) await new Promise(requestAnimationFrame) }", count
        )

    def evaluate_module(self, module, function, argument=None):
        """Call `function(module, argument)` in the page, on a module that the site serves."""
        return self.page.evaluate(
            f"async ([url, argument]) => ({function})(await import(url), argument)",
            [f"{self.site.url}labs/{module}", argument],
        )

    def sweep_slider(self, **choices):
        """What the lab shows for every combination. An underscore in a label stands for a space."""
        labels = [label.replace("_", " ") for label in choices]
        cases = [dict(zip(labels, values, strict=True)) for values in product(*choices.values())]
        for case, seen in zip(cases, self.root.evaluate(SWEEP, cases), strict=True):
            numbers = {k: parse_number(text) for k, text in seen.pop("readouts") if text != "none"}
            yield SimpleNamespace(case=case, numbers=numbers, **seen)

    def wait_until_idle(self):
        """All that the lab shows, once it has come to rest."""
        expect(self.status).not_to_contain_text("Training:")
        self.frames()
        expect(self.root.locator("[data-working]")).to_have_count(0)
        pictures = self.root.evaluate(
            "root => [...root.querySelectorAll('.lab-pad canvas')].map(it => it.toDataURL())"
        )
        return self.root.aria_snapshot(), pictures

    def shows_only_numbers(self):
        self.frames()
        assert not re.search("NaN|Infinity|∞|undefined", self.root.inner_html())


@pytest.fixture
def open_lab(new_page, course_site):
    """With `saves_data`, the page defers its figures and skips its search index. Loading them
    would dominate the duration of a test that only checks the lab."""

    def open_lab(name, query="", page=None, saves_data=True):
        page = page or new_page()
        if saves_data:
            page.add_init_script(SAVE_DATA)
            page.add_init_script(SKIP_SEARCH_INDEX)
        return Lab(page, course_site, name).open(query)

    return open_lab


@pytest.fixture
def phone(new_page):
    return new_page(**PHONE)


@pytest.fixture
def touch_drag(phone):
    """Drag a finger through some points of the phone's screen."""
    session = phone.context.new_cdp_session(phone)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def drag(first, *others):
        touch("touchStart", first)
        for point in others:
            touch("touchMove", point)
        touch("touchEnd")

    return drag
