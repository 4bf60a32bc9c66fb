"""Number the images and Markdown tables that a page's prose gives a label and a caption."""

import re
from xml.etree.ElementTree import Element

from markdown.util import HTML_PLACEHOLDER_RE

from tfguide.render.numbering import STATIC_CAPTION, get_numbering, iterate_prose_lines
from tfguide.render.page import Page
from tfguide.render.syntax.placeholders import TOKEN

_MARKER = "\ufdd7"
_MARKED_CAPTION = re.compile(f"(?s){_MARKER}([0-9]+){_MARKER}(.*)")
_ALT_TEXT = re.compile(r"""\s*fig-alt=(?:"([^"]*)"|'([^']*)')""")


class StaticFigures:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._labels: list[str] = []

    def mark_captions(self, text: str) -> str:
        """Move each caption to a paragraph of its own, so that it is parsed as any other prose."""
        if not re.search(r"\{#(?:fig|tbl)-", text):
            return text
        lines = text.split("\n")
        for index, line in iterate_prose_lines(text):
            if match := STATIC_CAPTION.fullmatch(line):
                caption = match["figure"] or match["table"] or ""
                marked = f"{_MARKER}{len(self._labels)}{_MARKER}{caption}"
                self._labels.append(match["label"])
                blocks = ["", self._format_image(match) if match["url"] else "", "", marked, ""]
                lines[index] = "\n".join((match["margin"] + it).rstrip() for it in blocks)
        return "\n".join(lines)

    def wrap_figures(self, root: Element) -> None:
        for parent in list(root.iter()) if self._labels else ():
            for caption in list(parent):
                if marked := _MARKED_CAPTION.fullmatch(caption.text or ""):
                    label, caption.text = self._labels[int(marked[1])], marked[2]
                    index = list(parent).index(caption)
                    siblings = parent[max(index - 1, 0) : index] + parent[index + 1 : index + 2]
                    if contents := list(filter(_can_have_caption, siblings)):
                        self._wrap_figure(parent, contents[0], caption, label)
                    else:
                        message = f"the caption of {label} must be next to its table"
                        self._page.report_error(message, f"#{label}")

    def _format_image(self, match: re.Match[str]) -> str:
        alt = "".join(next(iter(_ALT_TEXT.findall(match["attributes"])), ())) or match["figure"]
        attributes = _ALT_TEXT.sub("", match["attributes"]).strip()
        has_attributes = attributes and not self._page.is_notebook  # Jupyter has no such syntax
        return f"![{alt}]{match['url']}" + (f"{{{attributes}}}" if has_attributes else "")

    def _wrap_figure(self, parent: Element, content: Element, caption: Element, label: str) -> None:
        figure = Element("figure", {"class": "tfg-labelled", "id": label})
        if target := get_numbering(self._page.context).targets.get((self._page.path, label)):
            title = Element("b")
            title.text, title.tail = f"{target.title}:", f" {caption.text}"
            caption.text = ""
            caption.insert(0, title)
        caption.tag = "figcaption"
        parent[list(parent).index(content)] = figure
        parent.remove(caption)
        figure.extend([caption, content] if label.startswith("tbl") else [content, caption])


def _can_have_caption(element: Element) -> bool:
    """A table, an image, or the placeholder of an HTML block or a directive, but never prose."""
    text = TOKEN.sub("", HTML_PLACEHOLDER_RE.sub("", "".join(element.itertext())))
    return element.tag == "table" or (element.tag == "p" and not text.strip())
