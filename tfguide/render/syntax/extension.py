"""The Python-Markdown extension, which registers all page syntax for one page at a time."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import unescape
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.extensions.toc import slugify

from tfguide.project.fences import Fence, find_fences
from tfguide.project.parsers.includes import restrict_includes
from tfguide.project.parsers.prose import ProseFilter
from tfguide.render.context import DirectiveError
from tfguide.render.directives import BRACES, REFERENCE, InlineValue, PartDirective
from tfguide.render.page import MASKED_AT, MASKED_BRACE, Page
from tfguide.render.read_log import log_missing_file
from tfguide.render.search import SearchMetadata, get_page_url
from tfguide.render.syntax.callouts import rewrite_callouts
from tfguide.render.syntax.evaluation import Evaluator
from tfguide.render.syntax.fences import isolate_fences
from tfguide.render.syntax.figures import StaticFigures
from tfguide.render.syntax.glossary import GLOSSARY_PAGE, TooltipProcessor, add_term_anchors
from tfguide.render.syntax.jupyter import register_jupyter_syntax, sanitize_cells
from tfguide.render.syntax.maths import ESCAPE, JUPYTER_DOLLARS, MATHS
from tfguide.render.syntax.placeholders import TOKEN, Placeholders
from tfguide.render.syntax.portable import TOOLBAR_PLACEHOLDER, Outline, ProseWriter
from tfguide.render.syntax.processors import TextHook, TreeHook
from tfguide.util.errors import CourseError, Diagnostic

_INCLUDE_MARKER = "--8<--"
_ID_ATTRIBUTE = re.compile(r"""\b(?:id|name)=["']?([^"'>]+)""")
# Enabled by default, so that a course need not list the extensions that lessons use.
DEFAULT_EXTENSIONS: dict[str, dict[str, object]] = {
    "admonition": {},
    "attr_list": {},
    "def_list": {},
    "md_in_html": {},
    "pymdownx.details": {},
    "pymdownx.highlight": {},
    "pymdownx.superfences": {},
    "pymdownx.tabbed": {"alternate_style": True},
}
# Most includes are drawings, whose many lines need no scan.
_HIDING_SYNTAX = re.compile(r":::|BEGIN|content-(?:hid|vis)|remove[-_]|[`~]\{|:hidden:")


def add_default_extensions(
    names: Iterable[str], options: Mapping[str, Mapping[str, object]]
) -> dict[str, dict[str, object]]:
    """Append `DEFAULT_EXTENSIONS` to `names`, as an MkDocs build does. The order matters: MkDocs'
    `fenced_code` would replace a `superfences` that was registered before it."""
    configured = {name: dict(options.get(name, {})) for name in names}
    return configured | {
        name: it for name, it in DEFAULT_EXTENSIONS.items() if name not in configured
    }


class TfguideExtension(Extension):
    def __init__(self, get_page: Callable[[Markdown], Page]) -> None:
        super().__init__()
        self._get_page = get_page
        self.search_metadata = SearchMetadata()
        self.outlines: dict[str, Outline] = {}
        """The outline of each converted page that shows a lesson's code, by page path."""
        self.is_converting = False
        """A converter created meanwhile is for part of the page, as mkdocstrings' docstrings."""

    def extendMarkdown(self, md: Markdown) -> None:
        _PageProcessor(md, self._get_page(md), self)


def register_placeholders(md: Markdown, page: Page) -> Placeholders:
    """Configure `md` for the dialect of `page`, and to extract its directives and formulas."""

    def try_parse(source: str) -> object:
        """Return an error instead of raising it: it is reported only if `source` is not in code."""
        try:
            return page.directive_parser.parse(source)
        except DirectiveError as error:
            return error

    def should_extract(source: str) -> bool:
        return source[0] != "{" or try_parse(source) is not None

    def is_block(source: str) -> bool:
        return source[0] == "{" and not isinstance(try_parse(source), InlineValue | DirectiveError)

    def is_cell_boundary(text: str) -> bool:
        token = page.is_notebook and TOKEN.fullmatch(text)
        return bool(token and isinstance(try_parse(placeholders[token].source), PartDirective))

    if page.uses_arithmatex:
        maths = [ESCAPE]
    else:
        maths = [*MATHS, JUPYTER_DOLLARS] if page.is_notebook else MATHS
    patterns = [*maths, BRACES, REFERENCE]
    placeholders = Placeholders(md, patterns, should_extract, is_block, is_cell_boundary)
    if page.is_notebook:
        register_jupyter_syntax(md, placeholders)
    if page.lesson or page.path in page.context.converted:
        isolate_fences(md)
    # After macros (35), before includes (32).
    unmask = TextHook(lambda text: text.replace(MASKED_BRACE, "{").replace(MASKED_AT, "@"))
    md.preprocessors.register(unmask, "tfguide_unmask", 33)
    return placeholders


class _PageProcessor:
    def __init__(self, md: Markdown, page: Page, extension: TfguideExtension) -> None:
        self._md, self._page = md, page
        self._search_metadata, self._outlines = extension.search_metadata, extension.outlines
        self._extension, self._is_nested = extension, extension.is_converting
        self._fences: list[Fence] = []
        self._figures = StaticFigures(page)
        self._placeholders = register_placeholders(md, page)
        # After includes (32), before fences (25).
        md.preprocessors.register(TextHook(self._rewrite_source), "tfguide_source", 26)
        restrict_includes(md, page.context.course, page.report_error, log_missing_file)
        if page.path != GLOSSARY_PAGE:
            md.treeprocessors.register(TooltipProcessor(page), "tfguide_glossary", 12)
        # After attribute lists (8); before the table of contents (5) and link rewriting (0).
        md.treeprocessors.register(TreeHook(self._process_tree), "tfguide", 6.5)

    def _rewrite_source(self, text: str) -> str:
        if self._is_nested:
            return text
        self._extension.is_converting = True
        if self._page.has_includes and _HIDING_SYNTAX.search(text):
            text = self._filter_includes(text)
        text = self._figures.mark_captions(rewrite_callouts(text, self._page.is_notebook))
        self._fences = list(find_fences(text))
        if not self._page.is_notebook and any(fence.is_cell for fence in self._fences):
            message = "a {python} fence runs only in a page's own file, within the docs directory"
            self._page.report_error(message, _INCLUDE_MARKER)
        is_executed = self._page.is_executed and self._page.has_includes
        if is_executed and any(fence.is_plain_python for fence in self._fences):
            message = "an included file's `python` fences are not run"
            location = self._page.find_location(_INCLUDE_MARKER)
            self._page.context.notices.append(Diagnostic(location, message))
        return text

    def _filter_includes(self, text: str) -> str:
        """The page's own text was filtered before its includes were expanded."""
        prose_filter = ProseFilter("notebook" if self._page.is_notebook else "page")
        try:
            text = prose_filter.filter_text(text, self._page.find_location(_INCLUDE_MARKER))
            prose_filter.check_closed()
        except CourseError as error:
            message = f"in an included file: {error.diagnostics[0].message}"
            self._page.report_error(message, _INCLUDE_MARKER)
            return ""
        return text

    def _process_tree(self, root: Element) -> None:
        page, evaluator = self._page, Evaluator(self._page, self._placeholders)
        self._figures.wrap_figures(root)
        self._placeholders.resolve_tokens(root, evaluator.evaluate_placeholders)
        if self._is_nested:
            return
        self._extension.is_converting = False
        self._check_cells_rendered(evaluator)
        self._check_quiz_answers(root)
        has_outline = not evaluator.has_errors and self._save_outline(root, evaluator)
        if page.context.on_evaluated:
            page.context.on_evaluated(evaluator)
        self._search_metadata.is_lesson[get_page_url(page)] = bool(evaluator.shown_blocks)
        if page.path == GLOSSARY_PAGE:
            terms = add_term_anchors(page, root, self._placeholders)
            self._search_metadata.terms[get_page_url(page)] = terms
        if page.lesson:
            self._check_inline_code(root)
        if page.is_notebook:
            self._add_jupyter_anchors(root)
            self._fix_notebook_links(root)
            sanitize_cells(self._placeholders, page.get_relative_url)
        # Move the title to the top, even if a badge or code precedes it.
        if page.lesson and (title := root.find("h1")) is not None:
            root.remove(title)
            root.insert(0, title)
        if has_outline:
            paragraph = Element("p")
            paragraph.text = self._md.htmlStash.store(TOOLBAR_PLACEHOLDER.format(quote(page.path)))
            has_title = len(root) > 0 and root[0].tag == "h1"
            root.insert(1 if has_title else 0, paragraph)

    def _save_outline(self, root: Element, evaluator: Evaluator) -> bool:
        """Return False if the page shows no lesson's code and no exercise."""
        page, shown = self._page, evaluator.shown_blocks
        lessons = [page.lesson, *(it.lesson for it in shown.values() if it.kind == "cell")]
        if not any(lessons) and not any(it.sheet for it in shown.values()):
            return False
        pieces = ProseWriter(root, evaluator, self._fences).split_cells()
        self._outlines[page.path] = Outline(page, [*dict.fromkeys(filter(None, lessons))], pieces)
        return True

    def _check_cells_rendered(self, evaluator: Evaluator) -> None:
        """Report each cell whose placeholder Markdown parsed as code or dropped."""
        page = self._page
        parts = page.lesson.snippet.parts if page.lesson else ()
        for index in sorted(page.part_indices - evaluator.part_indices):
            if index < len(parts):
                message = "this cell cannot be shown: it is indented as code, or in unclosed HTML"
                page.context.diagnostics.append(Diagnostic(parts[index].location, message))

    def _check_quiz_answers(self, root: Element) -> None:
        quizzes = [it for it in root.iter() if "quiz" in it.get("class", "").split()]
        for index, quiz in enumerate(quizzes):
            classes = {name for it in quiz.iter("details") for name in it.get("class", "").split()}
            if "right" not in classes and classes & {"wrong", "correct", "incorrect"}:
                message = "this quiz has no right answer; mark each `??? right` or `??? wrong`"
                self._page.report_error(message, "!!! quiz", index)

    def _check_inline_code(self, root: Element) -> None:
        """Report Quarto's inline code, which would otherwise be published verbatim."""
        for code in root.iter("code"):
            if (code.text or "").startswith("{python} "):
                message = "inline code is not run; show a variable with {{ NAME.VARIABLE }}"
                self._page.report_error(message, unescape(code.text or ""))

    def _add_jupyter_anchors(self, root: Element) -> None:
        """Other notebooks link to a heading by the anchor that Jupyter generates."""
        used_anchors = set()
        for heading in [element for element in root if re.fullmatch("h[1-6]", element.tag)]:
            text = self._placeholders.restore_source("".join(heading.itertext()))
            anchor = text.strip().replace(" ", "-")
            if anchor not in used_anchors and anchor != slugify(text, "-") and anchor.isprintable():
                used_anchors.add(anchor)
                SubElement(heading, "span", id=anchor)

    def _fix_notebook_links(self, root: Element) -> None:
        """Slugify Jupyter's `#Like-This` link fragments, and report missing attachments."""
        explicit_ids = set(_ID_ATTRIBUTE.findall(self._placeholders.page_source))
        for link in root.iter("a"):
            target = unquote(link.get("href", ""))
            if target.startswith("#") and target[1:] not in explicit_ids and ":" not in target:
                link.set("href", f"#{slugify(target[1:], '-')}")
        for image in root.iter("img"):
            if (source := image.get("src", "")).startswith("attachment:"):
                message = f"the cell has no attachment '{source.partition(':')[2]}'"
                self._page.report_error(message, source)
