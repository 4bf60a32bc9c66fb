import hashlib
import struct

from tfguide.datasets import load_mnist

# Of the original train-images, train-labels, t10k-images and t10k-labels IDX files.
SHA256 = [
    "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
]


def as_idx(array):
    return struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape) + array.tobytes()


def test_mnist_is_the_original():
    arrays = [array for split in load_mnist() for array in split]
    assert [hashlib.sha256(as_idx(array)).hexdigest() for array in arrays] == SHA256
