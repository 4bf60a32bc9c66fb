"""What the photo lab needs: the network, and sample photos made from test digits."""

import base64
import io

import numpy as np
from PIL import Image, ImageFilter

from tfguide import publish

BLACK, BLUE, RED, PENCIL = (0.1, 0.1, 0.1), (0.15, 0.2, 0.6), (0.8, 0.15, 0.15), (0.7, 0.7, 0.7)

# For each sample: which test digit, and how it is photographed. Each digit is a clear one, as the
# network differs a little from one machine to another.
SAMPLES = {
    "shadow": (32, {"pen": BLACK, "shadow": 0.6, "shadow_at": (0.45, 0.75)}),
    "thin": (1, {"pen": BLUE, "size": 0.95, "line": 0.02}),
    "small": (23, {"pen": RED, "size": 0.2, "place": (0.85, 0.2)}),
    "pencil": (4, {"pen": PENCIL, "light": 0.6, "line": 0.05, "noise": 5}),
}


def publish_lab(network, images, labels):
    samples = {}
    for name, (index, how) in SAMPLES.items():
        file = io.BytesIO()
        photograph(images[index, :, :, 0], np.random.default_rng(0), **how).save(file, "JPEG")
        jpeg = base64.b64encode(file.getvalue()).decode()
        samples[name] = {"jpeg": jpeg, "label": int(labels[index])}
    publish(weights=network.get_weights(), samples=samples)
    publish(probabilities=network(images[:20] / 255))  # for the test that holds the lab to them


def photograph(
    digit,
    rng,
    *,
    pen,
    frame=(400, 300),
    size=0.7,
    place=(0.5, 0.5),
    line=None,
    light=0.95,
    slope=0.25,
    shadow=0.0,
    shadow_at=(0.5, 0.5),
    blur=0.03,
    noise=2,
):
    """A made-up photo of an MNIST digit on cream paper.

    `pen` is the share of red, green and blue that the ink reflects. `size` is a share of the
    frame's shorter side, and `place` of the room left over. `line` redraws the digit with a pen of
    that share of its size. The light falls away by `slope` in some direction, and by `shadow`
    beyond an edge through `shadow_at`, which is `blur` wide.
    """
    width, height = frame
    side = round(size * min(frame))
    mark = Image.fromarray(digit).resize((112, 112), Image.BICUBIC)
    if line:
        mark = Image.fromarray(255 * centre_line(np.array(mark) > 100).astype("uint8"))
        mark = mark.resize((224, 224)).filter(ImageFilter.GaussianBlur(112 * line / 2))
        mark = Image.fromarray(np.uint8(255) * (np.array(mark) > 0.5 * 255 / (112 * line)))
    ink = Image.new("L", frame)
    corner = round(place[0] * (width - side)), round(place[1] * (height - side))
    ink.paste(mark.resize((side, side), Image.BILINEAR), corner)

    x, y = np.linspace(0, 1, width, dtype="float32"), np.linspace(0, 1, height, dtype="float32")

    def beyond(point):
        """Each pixel's distance past a line through `point`, at a random angle."""
        angle = rng.uniform(0, 2 * np.pi)
        return (x - point[0]) * float(np.cos(angle)) + (y[:, None] - point[1]) * float(
            np.sin(angle)
        )

    lit = light * (1 - slope * (0.5 + beyond((0.5, 0.5))))
    lit *= 1 - shadow * (0.5 + 0.5 * np.tanh(beyond(shadow_at) / blur))
    reflected = 1 - np.float32(ink)[..., None] / 255 * (1 - np.float32(pen))
    colours = lit[..., None] * reflected * np.float32([255, 250, 235])
    colours += noise * rng.standard_normal((height, width, 1), dtype="float32")
    return Image.fromarray(colours.clip(0, 255).astype("uint8"))


def centre_line(ink):
    """Peel strokes from each side in turn until they are one pixel wide, as Zhang and Suen do."""
    ink = np.pad(ink, 1)
    steps = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
    before = None
    while before != (before := ink.sum()):
        for turn in 0, 4:
            ring = np.array([np.roll(ink, (-down, -right), (0, 1)) for down, right in steps])
            north, east, south, west = np.roll(ring, turn, 0)[::2]
            count, rises = ring.sum(0), (~ring & np.roll(ring, -1, 0)).sum(0)
            inner = east & south & (north | west)
            ink &= ~((count >= 3) & (count <= 6) & (rises == 1) & ~inner)
    return ink[1:-1, 1:-1]
