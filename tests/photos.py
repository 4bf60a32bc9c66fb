"""Generated photos for the photo lab's tests."""

import runpy

from PIL import Image, ImageChops, ImageDraw, ImageOps
from support import REPOSITORY

photograph = runpy.run_path(str(REPOSITORY / "snippets/_labs/shipping.py"))["photograph"]

PENS = [(0.1, 0.1, 0.1), (0.15, 0.2, 0.6), (0.8, 0.15, 0.15), (0.1, 0.55, 0.25), (0.65, 0.65, 0.65)]
RULING_COLOURS = [(150, 180, 230), (190, 190, 190), (110, 130, 200), (90, 90, 90)]


def make_plain_photo(digit, rng):
    """Half have a thin pen, and seven in ten a shadow, whose edge may be sharp or soft."""
    size = rng.uniform(0.15, 1)
    return photograph(
        digit,
        rng,
        frame=[(480, 360), (360, 480)][rng.integers(2)],
        pen=PENS[rng.integers(len(PENS))],
        size=size,
        place=rng.uniform(0, 1, 2).tolist(),
        line=rng.uniform(0.015, 0.05) if rng.random() < 0.5 else None,
        light=rng.uniform(0.55, 1),
        slope=rng.uniform(0, 0.5),
        shadow=rng.uniform(0.2, 0.6) * (rng.random() < 0.7),
        shadow_at=rng.uniform(0.2, 0.8, 2).tolist(),
        blur=rng.uniform(0.003, 0.1),
        noise=rng.uniform(1, 6),
    )


def make_chalk_photo(digit, rng):
    """The negative of a well-lit page: white or coloured strokes on a dark board."""
    page = photograph(
        digit,
        rng,
        pen=PENS[rng.integers(4)],
        size=rng.uniform(0.25, 1),
        place=rng.uniform(0, 1, 2).tolist(),
        line=rng.uniform(0.02, 0.06) if rng.random() < 0.5 else None,
        light=rng.uniform(0.8, 1),
        slope=rng.uniform(0, 0.2),
        noise=rng.uniform(1, 6),
    )
    return ImageOps.invert(page)


def make_ruled_photo(digit, rng, is_squared=False):
    """Lines of any spacing, up to 15° from level, drawn at twice the size to smooth them."""
    photo = make_plain_photo(digit, rng)
    side, spacing, width = 1400, int(rng.integers(40, 200)), int(rng.integers(2, 7))
    colour = RULING_COLOURS[rng.integers(len(RULING_COLOURS))]
    ruling = Image.new("RGB", (side, side), "white")
    pen = ImageDraw.Draw(ruling)
    for offset in range(0, side, spacing):
        pen.line([(0, offset), (side, offset)], colour, width)
        if is_squared:
            pen.line([(offset, 0), (offset, side)], colour, width)
    ruling = ruling.rotate(rng.uniform(-15, 15), Image.BILINEAR).reduce(2)
    left, top = (ruling.width - photo.width) // 2, (ruling.height - photo.height) // 2
    return ImageChops.multiply(
        photo, ruling.crop((left, top, left + photo.width, top + photo.height))
    )


def make_squared_photo(digit, rng):
    return make_ruled_photo(digit, rng, is_squared=True)


def make_noise_photo(_digit, rng):
    """Static, with a grain of 1 to 40 pixels."""
    grain = rng.choice([1, 2, 5, 12, 40])
    values = rng.integers(0, 256, (360 // grain, 480 // grain), dtype="uint8")
    return Image.fromarray(values).resize((480, 360), Image.BICUBIC).convert("RGB")


PHOTO_MAKERS = {
    "chalk": make_chalk_photo,
    "ruled": make_ruled_photo,
    "squared": make_squared_photo,
    "noise": make_noise_photo,
}
