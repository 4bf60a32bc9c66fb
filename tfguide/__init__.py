"""What a snippet imports. Nothing here loads TensorFlow, NumPy or MkDocs until it is called."""

from tfguide.cli import script
from tfguide.runtime.api import claim, needs, publish
from tfguide.runtime.frameworks import make_repeatable

__all__ = ["claim", "make_repeatable", "needs", "publish"]

script.attach_to_script()
