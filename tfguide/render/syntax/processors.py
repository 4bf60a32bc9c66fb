"""Adapters that wrap a function as a processor, one for each stage of Python-Markdown."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import Processor


class _Hook[Input, Output](Processor):
    def __init__(self, transform: Callable[[Input], Output]) -> None:
        super().__init__()
        self._transform = transform


class TextHook(_Hook[str, str], Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return self._transform("\n".join(lines)).split("\n")


class TreeHook(_Hook[Element, None], Treeprocessor):
    def run(self, root: Element) -> None:
        self._transform(root)


class HtmlHook(_Hook[str, str], Postprocessor):
    def run(self, text: str) -> str:
        return self._transform(text)
