import base64

import numpy as np
import pytest
from matrix import sample_cases
from pytest import approx

from tfguide.datasets import load_mnist


def create_arc(x, y, width, height, first, last):
    angles = np.radians(np.linspace(first, last, 14))
    return list(zip(x + width * np.cos(angles), y - height * np.sin(angles), strict=True))


# Each digit as strokes in a unit square, with y running down.
HANDWRITING = {
    0: [create_arc(0.5, 0.5, 0.33, 0.5, 90, 450)],
    1: [[(0.55, 0), (0.45, 1)]],
    2: [[*create_arc(0.45, 0.27, 0.3, 0.27, 160, -30), (0.12, 1), (0.95, 0.95)]],
    3: [create_arc(0.42, 0.24, 0.3, 0.24, 150, -90) + create_arc(0.42, 0.74, 0.36, 0.26, 90, -150)],
    4: [[(0.25, 0), (0.1, 0.55), (0.9, 0.52)], [(0.75, 0), (0.66, 1)]],
    5: [[(0.9, 0), (0.3, 0.03), (0.22, 0.44), *create_arc(0.42, 0.7, 0.35, 0.3, 110, -150)]],
    6: [[(0.68, 0), (0.35, 0.3), *create_arc(0.5, 0.74, 0.3, 0.26, 170, 530)]],
    7: [[(0.1, 0.03), (0.85, 0), (0.42, 1)]],
    8: [create_arc(0.55, 0.23, 0.26, 0.23, -90, 270), create_arc(0.45, 0.73, 0.27, 0.27, 90, 450)],
    9: [[*create_arc(0.48, 0.25, 0.28, 0.25, 0, 360), (0.62, 1)]],
}

# Reads digits as the lab does, after drawing each on a canvas the size of the pad.
READ = """async ({ fromKeras }, { labs, weights, images, places, centre }) => {
    const { prepare, shrink } = await import(`${labs}maths/digit.js`);
    const { contextOf, inkOf, paint, squareCanvas } = await import(`${labs}ui/pixels.js`);
    const network = fromKeras(weights, ["relu", "softmax"]);
    const bytes = Uint8Array.fromBase64(images);
    const [digit, pad] = [squareCanvas(28), squareCanvas(280)];
    return Array.from({ length: bytes.length / 784 }, (_, i) => {
        const pixels = Float32Array.from(bytes.subarray(784 * i, 784 * (i + 1)), v => v / 255);
        if (!places) return [...network.predict(pixels)];
        const [left, top, side] = places[i];
        contextOf(pad).clearRect(0, 0, 280, 280);
        contextOf(pad).drawImage(paint(digit, pixels), left, top, side, side);
        return [...network.predict((centre ? prepare : shrink)(inkOf(pad)))];
    });
}"""


@pytest.fixture(scope="module")
def test_set():
    return load_mnist()[1]


def predict_digits(lab, images, **options):
    given = {"labs": f"{lab.site.url}labs/", "weights": lab.data["weights"], **options}
    given["images"] = base64.b64encode(images.tobytes()).decode()
    return np.array(lab.evaluate_module("network/dense.js", READ, given))


def get_pad(lab):
    return lab.root.get_by_role("application", name="Drawing pad")


def get_answer(lab):
    lab.frames()
    return lab.root.locator(".lab-answer").inner_text()


def strokes_on_screen(lab, digit, left, top, size):
    box = get_pad(lab).bounding_box()
    corner = np.array([box["x"], box["y"]])
    return [
        (corner + box["width"] * (size * np.array(stroke) + [left, top])).tolist()
        for stroke in HANDWRITING[digit]
    ]


def draw_strokes(lab, digit, left=0.15, top=0.15, size=0.7):
    lab.press("Clear")
    for first, *others in strokes_on_screen(lab, digit, left, top, size):
        lab.page.mouse.move(*first)
        lab.page.mouse.down()
        for point in others:
            lab.page.mouse.move(*point)
        lab.page.mouse.up()
    return get_answer(lab)


def test_it_gives_tensorflows_answer_on_a_thousand_digits(open_lab, test_set):
    lab = open_lab("mnist")
    probabilities = predict_digits(lab, test_set[0][:1000])
    assert probabilities.argmax(axis=1).tolist() == lab.data["answers"]
    np.testing.assert_allclose(probabilities[:40], lab.data["probabilities"], atol=1e-4, rtol=0)


@pytest.mark.matrix
def test_it_reads_enlarged_off_centre_digits_only_by_preparing_them(open_lab, test_set):
    lab = open_lab("mnist")
    images, labels = (array[:500] for array in test_set)
    random = np.random.default_rng(0)
    sides = random.uniform(3 * 28, 9 * 28, size=(500, 1))
    places = np.hstack([random.random((500, 2)) * (280 - sides), sides]).tolist()

    def compute_accuracy(centre):
        return np.mean(
            predict_digits(lab, images, places=places, centre=centre).argmax(axis=1) == labels
        )

    assert compute_accuracy(centre=True) >= 0.9
    assert compute_accuracy(centre=False) < 0.5


@pytest.mark.parametrize(
    "place", sample_cases([[0.15, 0.15, 0.7], [0.5, 0.06, 0.45]]), ids=["large", "corner"]
)
def test_it_reads_mouse_strokes(open_lab, place):
    lab = open_lab("mnist")
    right = [digit for digit in HANDWRITING if draw_strokes(lab, digit, *place) == str(digit)]
    assert len(right) >= 9, right


@pytest.mark.matrix
def test_it_reads_a_finger_and_the_page_stays_still(open_lab, phone, touch_drag):
    lab = open_lab("mnist", page=phone)
    before = phone.evaluate("scrollY")
    touch_drag(*strokes_on_screen(lab, 3, 0.15, 0.15, 0.7)[0])
    lab.assert_status_contains("It reads 3")
    assert phone.evaluate("scrollY") == before


def test_it_reads_a_digit_drawn_with_the_keyboard(open_lab):
    lab = open_lab("mnist")
    get_pad(lab).focus()
    for key in ["Space", *["ArrowDown"] * 10, "Space"]:
        lab.page.keyboard.press(key)
    lab.assert_status_contains("It reads 1")


@pytest.mark.matrix
def test_every_test_digit_on_offer_gets_tensorflows_probabilities(open_lab):
    lab = open_lab("mnist")
    digits = lab.root.get_by_role("toolbar", name="Test digits").get_by_role("button")
    lab.root.get_by_role("switch").uncheck()
    shown = []
    while len(shown) < len(lab.data["digits"]):
        for digit in digits.all():
            digit.press("Enter")
            lab.frames()
            shown.append(
                lab.root.get_by_role("listitem").evaluate_all(
                    "rows => rows.map(row => Number(row.style.getPropertyValue('--share')))"
                )
            )
        lab.press("More test digits")
    assert np.array(shown) == approx(np.array(lab.data["probabilities"]), abs=1e-4)


def test_a_shift_fools_it_unless_the_digit_is_centred(open_lab):
    lab = open_lab("mnist", "?digit=3")
    lab.type("Shift sideways (pixels)", 5)
    lab.assert_status_contains("That is right")
    lab.root.get_by_role("switch").uncheck()
    lab.assert_status_contains("That is wrong")


def test_an_empty_pad_gets_a_sentence_and_no_answer(open_lab):
    lab = open_lab("mnist")
    lab.press("Clear")
    lab.assert_status_contains("The pad is empty")
    assert get_answer(lab) == "?"
    lab.shows_only_numbers()

    get_pad(lab).click(position={"x": 3, "y": 3})
    lab.assert_status_contains("It reads")
    lab.shows_only_numbers()


def test_a_tap_on_clear_straight_after_a_quick_stroke_counts(open_lab, phone, touch_drag):
    lab = open_lab("mnist", page=phone)
    clear = lab.get_button("Clear").bounding_box()
    for _ in range(3):
        touch_drag(*strokes_on_screen(lab, 7, 0.15, 0.15, 0.7)[0])
        touch_drag((clear["x"] + 20, clear["y"] + 10))
        lab.assert_status_contains("The pad is empty")
