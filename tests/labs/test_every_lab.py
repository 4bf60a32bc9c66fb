"""What all the labs owe their readers."""

import re
from itertools import cycle
from urllib.parse import parse_qs, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from matrix import sample_cases
from playwright.sync_api import expect
from readers import WCAG

# For each lab, an address that changes every kind of setting it has and earns a long sentence.
CHANGED = {
    "tensors": "?a=3x1&op=multiply&b=vector3&cell=2",
    "weighted_sum": "?cases=4&countries=-3&bias=-5&lowest=0.01",
    "fibonacci": "?rate=1.2&terms=30&steps=400&at=300",
    "click_linear": "?points=0.45-0.3_0.55-0.7&rate=0.4&from=1_0_300&replay=0",
    "cubic": "?a=1&b=-1&c=1&d=-1&sigma=0.3&rate=1.2&steps=900",
    "mlp": "?units=64&activation=tanh&rate=10&epochs=20&seed=3&at=10&muted=2_64",
    "backprop": "?step=10&x=-2.9&y=4.9&w=-1.9&b=-1.3&v=-2.9&activation=tanh",
    "mnist": "?digit=18&prepare=false&shift=-4&page=1&ink=a0a0c0c0",
    "penguins": "?threshold=0.93&x=flipper&y=length&scaled=false",
    "overfitting": "?data=own&drawn=b1020b2030o7080o8060&features=x1_sine2&layer4=8&unit=2_3"
    "&penalty=L2&dropout=0.2&stop=true&sharp=true&epochs=20&at=10",
    "convolution": "?digit=1&shift=8&look=network&map=conv3_9&x=20&y=9&turn=3&ink=a0a0c0c0"
    "&kernel=1_2_1_0_0_0_-1_-2_-0.5",
    "shipping": "?sample=small&light=false&thicken=false&fit=false",
    "text": "?padding=60&mask=false&token=3",  # any junk is a valid `question`
    "forecasting": "?day=87&hour=13&horizon=168&model=gru&baseline=hour&feedback=false",
    "attention": "?temperature=1.9&at=200&seed=7&head1=false&head2=false&head3=false",
}

every_lab = pytest.mark.parametrize("name", sample_cases(CHANGED, "cubic"))


@every_lab
def test_a_mangled_url_gives_the_defaults(open_lab, name):
    lab = open_lab(name)
    defaults = lab.wait_until_idle()
    keys = parse_qs(CHANGED[name][1:])
    junk = cycle(
        ["", "NaN", "-1e999", "1e9", "constructor", "%E0%A4%A<b>", "0.5-2_7", "0.1-0.2-0.3"]
    )
    for _ in range(3):
        query = "?" + "&".join(f"{key}={next(junk)}" for key in keys)
        assert lab.open(query).wait_until_idle() == defaults, query


@every_lab
def test_restoring_the_defaults_clears_the_url(open_lab, name):
    lab = open_lab(name)
    defaults, address = lab.wait_until_idle(), lab.page.url
    assert lab.open(CHANGED[name]).wait_until_idle() != defaults
    lab.press("Restore defaults")
    expect(lab.page).to_have_url(address)
    assert lab.wait_until_idle() == defaults


def test_settings_survive_a_reload_and_leave_the_rest_of_the_query_alone(open_lab):
    lab = open_lab("cubic", "?theirs=1#quiz")
    page = lab.page
    page.evaluate(
        """() => {
            const replace = history.replaceState.bind(history);
            history.replaceState = (state, title, address) => {
                if (address) window.keptState = state?.y === history.state.y;
                replace(state, title, address);
            };
            replace({ x: 0, y: scrollY }, "");
        }"""
    )
    entries = page.evaluate("history.length")
    lab.type("Learning rate", 0.3)
    lab.press("Reset")
    lab.press("Step")
    page.wait_for_url(lambda url: "at=1" in url)

    address = urlsplit(page.url)
    assert parse_qs(address.query) == {"theirs": ["1"], "rate": ["0.3"], "at": ["1"]}
    assert address.fragment == "lab.cubic"  # where the reader now is
    assert page.evaluate("[history.length, keptState]") == [entries, True]
    before = lab.wait_until_idle()
    page.reload()
    assert lab.scroll_into_view().wait_until_idle() == before


def test_settings_stay_in_the_url_after_a_jump_to_a_heading(open_lab):
    lab = open_lab("cubic")
    lab.type("Steps", 50)
    lab.page.wait_for_url("**/?steps=50")
    lab.page.locator(".md-sidebar--secondary a").last.click()
    expect(lab.page).to_have_url(re.compile(r"/\?steps=50#\w"))


@pytest.mark.parametrize(
    ("name", "start"),
    sample_cases(
        [("click_linear", "Replay the lesson"), ("cubic", "Play"), ("mlp", "Play")],
        ("cubic", "Play"),
    ),
)
def test_leaving_stops_the_lab_and_coming_back_starts_exactly_one(open_lab, name, start):
    lab = open_lab(name, saves_data=False)
    page = lab.page
    page.evaluate(
        """() => {
            const request = requestAnimationFrame;
            window.asked = 0;
            window.requestAnimationFrame = callback => {
                if (new Error().stack.includes("/kit/")) asked++;
                return request(callback);
            };
            window.askedInTenFrames = async () => {
                await new Promise(request);
                asked = 0;
                for (let i = 0; i < 10; i++) await new Promise(request);
                return asked;
            };
        }"""
    )
    lab.press(start)
    assert page.evaluate("askedInTenFrames()") == 10

    page.locator(".md-nav__link[href$='tensors/']").first.click()
    expect(lab.root).to_have_count(0)
    assert page.evaluate("askedInTenFrames()") == 0
    assert not urlsplit(page.url).query

    page.go_back()
    lab.scroll_into_view().press(start)
    expect(page.locator(".lab")).to_have_count(1)
    assert page.evaluate("askedInTenFrames()") == 10


@every_lab
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(open_lab, new_page, name, scheme):
    page = new_page(color_scheme=scheme, reduced_motion="reduce")
    open_lab(name, CHANGED[name], page).wait_until_idle()
    results = Axe().run(page, context=".tfg-lab", options=WCAG)
    assert results.violations_count == 0, results.generate_report()


@every_lab
def test_it_fits_any_width_and_keeps_its_height(open_lab, phone, name):
    lab = open_lab(name, page=phone)
    heights = []
    for query in "", CHANGED[name]:
        lab.open(query).wait_until_idle()
        heights.append([])
        for width in 360, 375, 500, 640, 1280, 1700:
            phone.set_viewport_size({"width": width, "height": 740})
            lab.frames()
            heights[-1].append(lab.root.bounding_box()["height"])
            clipped = lab.root.locator(".lab, .lab-readout").evaluate_all(
                "all => all.filter(it => it.scrollWidth > it.clientWidth).map(it => it.innerText)"
            )
            assert not clipped, (query, width)
    assert heights[0] == pytest.approx(heights[1], abs=0.5)


@every_lab
def test_no_lab_waits_for_plotly(open_lab, page, name):
    page.route("**/plotly.min.js", lambda route: None)  # it never arrives
    lab = open_lab(name, page=page, saves_data=False)
    drawn = "[data-series][d^=M], .lab-cells, .lab-bars, .lab-graph .known, .lab-steps, .lab-token"
    expect(lab.root.locator(drawn).first).to_be_attached()
