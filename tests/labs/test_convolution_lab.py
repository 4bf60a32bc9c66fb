import base64
import re

import numpy as np
import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from pytest import approx

from tfguide.datasets import load_mnist

# What TensorFlow makes of a digit, and of static, which has ink right up to the padding.
TENSORFLOW = """
import numpy as np
import tensorflow as tf
from tfguide import publish
from tfguide.datasets import load_mnist

weights = [np.float32(array) for array in WEIGHTS]
x = np.float32([load_mnist()[1][0][0] / 255, np.random.default_rng(0).random((28, 28))])
stages = [x[..., None]]
for kernel, bias, pool in zip(weights[::2], weights[1::2], [2, 2, 7]):
    stages.append(tf.nn.relu(tf.nn.conv2d(stages[-1], kernel, 1, "SAME") + bias))
    stages.append(tf.nn.max_pool2d(stages[-1], pool, pool, "VALID"))
publish(stages=stages)
"""
TRACE = """({ digitReader }, [weights, pixels]) =>
    digitReader(weights).trace(pixels).map(({ values }) => [...values])"""
READ = """({ digitReader }, [weights, images]) => {
    const [reader, bytes] = [digitReader(weights), Uint8Array.fromBase64(images)];
    return Array.from({ length: bytes.length / 784 }, (_, i) => {
        const pixels = Float32Array.from(bytes.subarray(784 * i, 784 * (i + 1)), v => v / 255);
        const probabilities = reader.predict(pixels);
        return probabilities.indexOf(Math.max(...probabilities));
    });
}"""
LAYERS = ["input", "conv1", "pool1", "conv2", "pool2", "conv3", "features"]
SHIFT = "Shift sideways (pixels)"


@pytest.fixture(scope="module")
def maps(warm_runner, course_site):
    weights = course_site.records["convolution"].data["weights"]
    stages = warm_runner("maps", f"WEIGHTS = {weights}\n{TENSORFLOW}").record.data["stages"]
    return dict(zip(LAYERS, map(np.array, stages), strict=True))


def get_picture(lab, name):
    return lab.root.get_by_role("application", name=name)


def on_screen(element, *places):
    """Where on the screen some of a 28 by 28 picture's pixels are, given as (column, row)."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return ((np.array(places) + 0.5) / 28 * box["width"] + [box["x"], box["y"]]).tolist()


def drag_pointer(lab, name, *places):
    first, *others = on_screen(get_picture(lab, name), *places)
    lab.page.mouse.move(*first)
    lab.page.mouse.down()
    for point in others:
        lab.page.mouse.move(*point)
    lab.page.mouse.up()


def read_shades(lab, selector):
    lab.frames()
    return np.array(
        lab.root.locator(f"{selector} canvas").evaluate_all(
            """all => all.map(it => [...it.getContext("2d").getImageData(0, 0, it.width, it.height)
                .data.filter((_, i) => i % 4 == 3)].map(alpha => alpha / 255))"""
        )
    )


def read_answers(lab):
    lab.frames()
    return [int(text) for text in lab.root.locator(".lab-cards b").all_inner_texts()]


def get_description(lab):
    return lab.root.locator(".lab-words")


def read_numbers(element):
    text = element.inner_text().replace("− ", "-").replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+\.\d\d", text)]


def test_every_layers_maps_are_tensorflows(open_lab, maps):
    lab = open_lab("convolution")
    for example, pixels in enumerate(maps["input"]):
        given = [lab.data["weights"], pixels.ravel().tolist()]
        ours = lab.evaluate_module("network/convolution.js", TRACE, given)
        for name, values in zip(LAYERS, ours, strict=True):
            np.testing.assert_allclose(values, maps[name][example].ravel(), atol=1e-4, rtol=0)
    for name in LAYERS[1:]:
        stack = np.moveaxis(maps[name][0], -1, 0)
        right = stack.reshape(len(stack), -1) / stack.max()
        np.testing.assert_allclose(read_shades(lab, f'[aria-label="{name}"]'), right, atol=0.005)


def test_all_three_networks_answer_as_their_lessons_models_did(open_lab):
    lab = open_lab("convolution")
    dense = lab.site.records["mnist"].data["probabilities"][:10]
    keras = np.stack([lab.data["probabilities"], lab.data["flat_probabilities"], dense], axis=1)
    digits = lab.root.get_by_role("toolbar", name="Test digits").get_by_role("button").all()
    for digit, right in zip(digits, keras, strict=True):
        digit.press("Enter")
        assert read_answers(lab) == right.argmax(axis=1).tolist()
        shares = lab.root.locator(".lab-cards span").all_inner_texts()
        assert [int(it.strip(">%")) for it in shares] == approx(100 * right.max(axis=1), abs=1)
        bars = lab.root.locator(".lab-bars > *").evaluate_all(
            "bars => bars.map(bar => Number(bar.style.getPropertyValue('--share')))"
        )
        assert bars == approx(right[0], abs=1e-4)


@pytest.mark.matrix
def test_it_reads_95_percent_of_digits_that_are_shifted_as_the_pad_shifts_them(open_lab):
    lab = open_lab("convolution")
    images, labels = (array[::5] for array in load_mnist()[1])
    shifted = np.pad(images, [(0, 0), (0, 0), (4, 0)])[:, :, :28]
    given = [lab.data["weights"], base64.b64encode(shifted.tobytes()).decode()]
    assert np.mean(lab.evaluate_module("network/convolution.js", READ, given) == labels) >= 0.95


@pytest.mark.matrix
def test_a_shift_fools_the_dense_network_most_and_global_pooling_least(open_lab):
    lab = open_lab("convolution")
    lab.type(SHIFT, 4)
    digits = lab.root.get_by_role("toolbar", name="Test digits").get_by_role("button").all()
    right = np.zeros(3)
    for digit, label in zip(digits, lab.site.records["mnist"].data["labels"], strict=False):
        digit.press("Enter")
        right += np.equal(read_answers(lab), label)
    assert right[0] >= max(8, right[1]) and right[2] <= min(6, right[1])
    lab.type(SHIFT, 8)
    lab.assert_status_contains("slid off the pad")


@pytest.mark.parametrize("layer", sample_cases(LAYERS[1:], "conv2"))
def test_one_pixels_arithmetic_comes_to_tensorflows_number(open_lab, maps, layer):
    lab = open_lab("convolution")
    stack = maps[layer][0]
    row, column, channel = np.unravel_index(stack.argmax(), stack.shape)
    lab.press(f"{layer}, map {channel + 1}")
    stride = 28 // len(stack)
    drag_pointer(lab, "Output map", (column * stride, row * stride))
    lab.frames()
    assert read_numbers(get_description(lab))[-1] == approx(stack.max(), abs=0.0051)
    if layer.startswith("conv"):
        window, kernel = (
            read_numbers(lab.root.get_by_role("group", name=name, exact=True))
            for name in ("Window", "Kernel")
        )
        said = read_numbers(get_description(lab))
        assert said[:9] == approx(np.multiply(window, kernel), abs=0.006 * (3 + max(window)))
        assert sum(said[:9]) == approx(said[9], abs=0.051)
        assert sum(said[9:-1]) == approx(said[-1], abs=0.021)


def test_the_input_maps_can_be_stepped_through_and_make_up_the_whole_sum(open_lab):
    lab = open_lab("convolution", "?look=network&map=conv2_1")
    parts = {}
    for _ in range(8):
        lab.frames()
        *_, part, others, _, _ = read_numbers(get_description(lab))
        parts[lab.root.get_by_text("Input: pool1").inner_text()] = part
        lab.press("Next input map")
    assert len(parts) == 8
    assert sum(parts.values()) == approx(part + others, abs=0.051)


def test_an_edited_kernel_finds_the_other_edge(open_lab, maps):
    lab = open_lab("convolution")
    padded = np.pad(maps["input"][0, :, :, 0], 1)
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    tops = (across[2:] - across[:-2]).ravel()

    lab.press("Top edges")
    assert read_shades(lab, ".lab-view")[1] == approx(tops.clip(0) / tops.max(), abs=0.005)
    for column in range(3):
        lab.type(f"Kernel row 0, column {column}", 1)
        lab.type(f"Kernel row 2, column {column}", -1)
    assert read_shades(lab, ".lab-view")[1] == approx(tops.clip(None, 0) / tops.min(), abs=0.005)

    lab.open("?kernel=0_0_0_0_0_0_0_0_0").shows_only_numbers()


def test_the_window_follows_the_mouse_and_the_keys_and_stays_on_the_map(open_lab):
    lab = open_lab("convolution")
    drag_pointer(lab, "Input map", (3, 3), (20, 9))
    expect(get_description(lab)).to_contain_text("Row 9, column 20.")
    drag_pointer(lab, "Input map", (3, 3), (-3, 0))
    for key in "ArrowUp", "ArrowLeft", "ArrowRight":
        lab.page.keyboard.press(key)
    expect(get_description(lab)).to_contain_text("Row 0, column 1.")
    lab.press("conv3, map 1")
    get_picture(lab, "Output map").press("ArrowDown")
    expect(get_description(lab)).to_contain_text("Row 1, column 0.")


@pytest.mark.matrix
def test_a_finger_draws_and_moves_the_window_and_the_page_stays_still(open_lab, phone, touch_drag):
    lab = open_lab("convolution", page=phone)
    touch_drag(
        *on_screen(get_picture(lab, "Drawing pad"), (4, 6), (11, 6), (17, 6), (13, 15), (9, 23))
    )
    lab.assert_status_contains("Nothing is centred")
    assert read_answers(lab)[0] == 7
    path = on_screen(get_picture(lab, "Input map"), (5, 22), (8, 14), (12, 6))
    before = phone.evaluate("scrollY")
    touch_drag(*path)
    expect(get_description(lab)).to_contain_text("Row 6, column 12.")
    assert phone.evaluate("scrollY") == before


def test_a_second_stroke_changes_the_features_little(open_lab):
    lab = open_lab("convolution")
    lab.press("Clear")
    lab.assert_status_contains("The pad is empty")
    lab.shows_only_numbers()
    features = []
    for column in 6.5, 20.5:
        drag_pointer(lab, "Drawing pad", (column, 5), (column, 22))
        features.append(read_shades(lab, '[aria-label="features"]'))
    assert np.abs(features[1] - features[0]).mean() < 0.1
