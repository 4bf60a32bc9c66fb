import base64
import io

import numpy as np
import pytest
from matrix import sample_cases
from photos import PENS, PHOTO_MAKERS, make_plain_photo, photograph
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from pytest import approx

from tfguide.datasets import load_mnist

IMAGES, LABELS = load_mnist()[1]
SAMPLES = ["Shadow", "Thin pen", "Small", "Pencil"]

# Reads files by the lab's own steps. −1 means that the network was not asked.
READ = """async ({ preparePhoto }, { labs, weights, files, steps }) => {
    const { digitReader } = await import(`${labs}network/convolution.js`);
    const { fileOf, openPhoto } = await import(`${labs}ui/photo-file.js`);
    const reader = digitReader(weights);
    const answers = [];
    for (const file of files) {
        const { input } = preparePhoto(await openPhoto(fileOf(file)), steps);
        const probabilities = input ? [...reader.predict(input)] : [];
        answers.push(probabilities.indexOf(Math.max(...probabilities)));
    }
    return answers;
}"""


def encode_image(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def made_photos(digits, seed, make_photo=make_plain_photo):
    rng = np.random.default_rng(seed)
    return [base64.b64encode(encode_image(make_photo(digit, rng))).decode() for digit in digits]


def read_photo(lab, files, **skipped):
    steps = {"light": True, "thicken": True, "fit": True} | skipped
    given = {"labs": f"{lab.site.url}labs/", "weights": lab.data["weights"], "steps": steps}
    return np.array(lab.evaluate_module("maths/photo.js", READ, given | {"files": files}))


def upload_photo(lab, content, name="photo.jpg"):
    with lab.page.expect_file_chooser() as chooser:
        lab.press("Choose or take a photo")
    chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def read_step_image(lab, step):
    """What one of the steps after the photo shows, from 0 to 1."""
    lab.frames()
    address = lab.root.locator("canvas").nth(step - 1).evaluate("canvas => canvas.toDataURL()")
    picture = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
    return np.array(picture.getchannel("A")) / 255


def get_switch(lab, name):
    return lab.root.get_by_role("switch", name=name)


def select_sample(lab, name):
    lab.select_option("Or try a picture made from a test digit", name)


def test_the_network_is_tensorflows(open_lab):
    lab = open_lab("shipping")
    ours = lab.evaluate_module(
        "network/convolution.js",
        "({ digitReader }, [weights, all]) => all.map(it => [...digitReader(weights).predict(it)])",
        [lab.data["weights"], (IMAGES[:20].reshape(20, -1) / 255).tolist()],
    )
    assert np.array(ours) == approx(np.array(lab.data["probabilities"]), abs=1e-4)


@pytest.mark.matrix
def test_it_reads_made_photos_and_needs_even_light_and_fitting(open_lab):
    lab = open_lab("shipping")
    files, labels = made_photos(IMAGES[1000:1200], seed=1), LABELS[1000:1200]
    right = read_photo(lab, files) == labels
    assert right.mean() >= 0.88
    for step in "light", "fit":
        without = read_photo(lab, files[:50], **{step: False}) == labels[:50]
        assert without.mean() < right[:50].mean() - 0.1, step


@pytest.mark.matrix
def test_it_finds_no_writing_on_blank_pages(open_lab):
    assert set(read_photo(open_lab("shipping"), made_photos(0 * IMAGES[:30], seed=2))) == {-1}


@pytest.mark.parametrize("surface", sample_cases(["chalk", "ruled", "squared"], "chalk", "ruled"))
def test_it_reads_digits_on_other_surfaces_and_none_on_blank_ones(open_lab, surface):
    lab, make_photo = open_lab("shipping"), PHOTO_MAKERS[surface]
    answers = read_photo(lab, made_photos(IMAGES[2000:2015], 3, make_photo))
    assert np.sum(answers == LABELS[2000:2015]) >= 13
    assert set(read_photo(lab, made_photos(0 * IMAGES[:8], 4, make_photo))) == {-1}


@pytest.mark.matrix
def test_it_seldom_takes_noise_for_a_digit(open_lab):
    answers = read_photo(open_lab("shipping"), made_photos(IMAGES[:20], 5, PHOTO_MAKERS["noise"]))
    assert np.mean(answers == -1) >= 0.85


def test_it_says_how_it_treats_a_mark_that_is_not_a_dark_digit(open_lab):
    lab = open_lab("shipping")
    mesh = [(x, y) for x in range(60, 400, 30) for y in (40, 320)]
    for background, colour, points, width, expected in [
        ("black", "white", [(180, 80), (300, 80), (220, 280)], 12, "The writing is light"),
        ("white", "black", mesh, 4, "too much ink"),
        ("white", "black", [(180, 80), (300, 80), (220, 380)], 8, "runs off the photo"),
        ("white", "black", [(80, 180), (400, 190)], 8, "too wide"),
        ("white", "black", [(200, 150), (200, 200)], 50, "a patch, not a stroke"),
    ]:
        picture = Image.new("RGB", (480, 360), background)
        ImageDraw.Draw(picture).line(points, colour, width)
        upload_photo(lab, encode_image(picture))
        lab.assert_status_contains(expected)
        expect(lab.root.locator(".lab-answer")).to_have_text("7" if colour == "white" else "?")


def test_each_sample_is_read(open_lab):
    lab = open_lab("shipping")
    for name, made in zip(SAMPLES, lab.data["samples"].values(), strict=True):
        select_sample(lab, name)
        lab.assert_status_contains(f"That is right: the label is {made['label']}.")


def test_the_experiments_show_what_the_page_says(open_lab):
    lab = open_lab("shipping")
    paper, ink = read_step_image(lab, 2), read_step_image(lab, 3)
    assert paper.min() < 0.5 * paper.max() and np.mean(ink > 0.4) < 0.1
    get_switch(lab, "Even out the light").uncheck()
    assert np.ptp(read_step_image(lab, 2)) == 0 and np.mean(read_step_image(lab, 3) > 0.4) > 0.2

    lab.press("Restore defaults")
    select_sample(lab, "Thin pen")
    thick = read_step_image(lab, 5).sum()
    get_switch(lab, "Thicken thin strokes").uncheck()
    assert read_step_image(lab, 5).sum() < thick / 3

    lab.press("Restore defaults")
    select_sample(lab, "Small")
    assert read_step_image(lab, 5).any(axis=1).sum() in (20, 21)
    get_switch(lab, "Fit and centre").uncheck()
    assert read_step_image(lab, 5).any(axis=1).sum() <= 5


def test_a_phones_photo_is_turned_upright_and_never_leaves_the_page(open_lab, phone):
    upright = photograph(
        IMAGES[0], np.random.default_rng(0), pen=PENS[1], frame=(750, 1000), size=0.4, line=0.015
    )
    stored = upright.resize((3000, 4000)).transpose(Image.ROTATE_90)
    exif = Image.Exif()
    exif[0x0112] = 6  # the orientation: turn it clockwise to view it

    lab = open_lab("shipping", page=phone, saves_data=False)
    phone.wait_for_load_state("networkidle")
    # All that the browser keeps, less the section that the reader has reached.
    kept = r"""JSON.stringify([location.search, localStorage, sessionStorage, document.cookie],
        (key, value) => key.startsWith("tfguide.scroll:") ? undefined : value)
        .replace(/section\\":\\"[\w-]*/, "")"""
    before, requests = phone.evaluate(kept), []
    phone.context.on("request", lambda request: requests.append(request))
    phone.on("websocket", lambda socket: requests.append(socket))
    upload_photo(lab, encode_image(stored, exif=exif))
    lab.assert_status_contains("It reads 7")
    lab.assert_status_contains("If that is wrong")
    assert read_step_image(lab, 2).shape == (480, 360)
    phone.wait_for_timeout(600)  # the address is written a little after a change
    assert not requests
    assert phone.evaluate(kept) == before


def test_the_photo_outlasts_a_contents_link_and_gives_way_to_a_sample(open_lab):
    lab = open_lab("shipping")
    drawing = Image.new("RGBA", (300, 300))  # clear, as a drawing program leaves it
    ImageDraw.Draw(drawing).ellipse((100, 60, 200, 220), outline="black", width=4)
    upload_photo(lab, encode_image(drawing, "PNG"))
    lab.assert_status_contains("It reads 0")
    expect(lab.root.get_by_role("radio", checked=True)).to_have_count(0)
    lab.page.locator(".md-sidebar--secondary a").last.click()
    lab.page.wait_for_load_state("networkidle")
    lab.scroll_into_view().assert_status_contains("It reads 0")
    select_sample(lab, "Shadow")
    lab.assert_status_contains("That is right")


def test_it_ignores_the_table_and_specks_and_owns_up_to_a_second_digit(open_lab):
    lab = open_lab("shipping")
    page = Image.new("RGB", (640, 480), (70, 50, 30))
    pen = ImageDraw.Draw(page)
    pen.polygon([(30, 0), (620, 25), (600, 480), (10, 450)], fill=(225, 220, 210))
    pen.ellipse((500, 400, 505, 405), fill="black")
    pen.ellipse((150, 130, 260, 300), outline="navy", width=4)
    upload_photo(lab, encode_image(page))
    lab.assert_status_contains("It reads 0")
    expect(lab.status).not_to_contain_text("Other marks")
    pen.line([(400, 130), (490, 130), (440, 290)], fill="navy", width=4)
    upload_photo(lab, encode_image(page))
    lab.assert_status_contains("Other marks were left out")


def test_a_blank_or_broken_file_gets_a_clear_word(open_lab):
    lab = open_lab("shipping")
    for content, words in [
        (encode_image(Image.new("RGB", (640, 480), "white")), "No writing was found"),
        (encode_image(Image.new("RGB", (640, 480), "black")), "No writing was found"),
        (encode_image(Image.new("RGB", (1, 1))), "No writing was found"),
        (b"", "cannot open that file"),
        (b"\xff\xd8 and then not a picture", "cannot open that file"),
    ]:
        upload_photo(lab, content)
        lab.assert_status_contains(words)
        expect(lab.root.locator(".lab-answer")).to_have_text("?")
        lab.press("Restore defaults")
        lab.assert_status_contains("That is right")
