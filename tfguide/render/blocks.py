"""Render block directives as HTML: cells, claims and labs."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from tfguide.model.draft import Draft
from tfguide.model.outputs import Output
from tfguide.model.snippet import Caption, Snippet
from tfguide.render.captions import render_captioned
from tfguide.render.context import DirectiveError, Lesson
from tfguide.render.disk_cache import disk_cached
from tfguide.render.documents import convert_to_documents
from tfguide.render.outputs import (
    escape,
    merge_log,
    render_details,
    render_note,
    render_output,
    render_text,
    store_json,
)
from tfguide.render.page import Page
from tfguide.util.errors import Diagnostic, SourceLocation, describe_unknown

EMPTY_HTML = "<!---->"
UNRECORDED_PREFIX = "unrecorded-"
"""Starts the name of a lab's data that `learn` records when it is first fetched."""
_KIT_URL = b"/assets/tfguide/kit.js"
# Preformatted text with no box-drawn table, and with an error's name or five consecutive words.
_MESSAGE_PATTERN = re.compile(r"(?s)<pre(?!.*[─━]).*(Error|Exception|Warning|( [a-z]+){5})")

# Where standard output and error alternate more often, their blocks scroll together.
_MAX_STREAM_BLOCKS = 4
_LOG_TEMPLATE = '<div class="tfg-log" tabindex="0" data-search-exclude>{}</div>'

_LIBRARY_LABELS = {"tensorflow": "TensorFlow", "keras": "Keras", "jax": "JAX", "numpy": "NumPy"}


def render_cell(
    page: Page,
    lesson: Lesson,
    index: int,
    with_code: bool,
    caption: Caption | None,
    highlight_fence: Callable[[str, str], str],
) -> str:
    cell = lesson.snippet.cells[index]
    source = cell.public_code if with_code else ""
    info = page.fence_infos.get(index) if lesson is page.lesson else None
    code = ""
    if source.strip() and info:
        code = highlight_fence(info, source)
    elif source.strip():
        code = highlight_code(source, _select_lexer(lesson.snippet, source))
    outputs = render_cell_outputs(page, lesson, index, caption)
    is_interactive = page.context.is_interactive and lesson.record and not cell.is_skipped
    if outputs and cell.is_skipped and lesson.record:
        outputs += render_note("Not checked: this cell is not run, and its output is a saved one.")
    elif is_interactive and (code or cell.shows_output):
        note = render_note("Run the cells above to see this output.") * bool(
            lesson.draft and not code
        )
        outputs = f'<div class="tfg-outputs">{outputs or note}</div>'
    elif lesson.draft and cell.shows_output:
        outputs = _label_draft_outputs(outputs, lesson.draft, index)
    if "hide-cell" in cell.tags:
        content = render_details("cell", code + outputs)
    else:
        code = render_details("code", code) if "hide-input" in cell.tags else code
        outputs = render_details("output", outputs) if "hide-output" in cell.tags else outputs
        content = code + outputs
    if info and content == code and not lesson.draft:
        return code  # unwrapped, as Material looks for annotations in the next sibling
    cell_attribute = (
        f' data-cell="{index} {escape(lesson.snippet.name)}"'
        if lesson.draft or is_interactive
        else ""
    )
    return content and f'<div class="tfg-cell"{cell_attribute}>{content}</div>'


def render_cell_outputs(page: Page, lesson: Lesson, index: int, caption: Caption | None) -> str:
    documents = convert_to_documents(lesson.get_public_outputs(index))
    render_outputs = partial(_render_outputs, page, lesson.snippet.cells[index].location)
    if caption:
        return render_captioned(documents, caption, render_outputs, page.get_relative_url)
    return render_outputs(documents)


def _render_outputs(page: Page, location: SourceLocation, outputs: Sequence[Output]) -> str:
    markup: list[str] = []
    notices: list[str] = []
    for is_stream, group in groupby(outputs, lambda output: "text" in output):
        blocks = [
            _mark_message(render_output(output, page.context.files, notices, page.get_relative_url))
            for output in (merge_log([*group]) if is_stream else group)
        ]
        is_log = is_stream and len(blocks) > _MAX_STREAM_BLOCKS
        markup.append(_LOG_TEMPLATE.format("".join(blocks)) if is_log else "".join(blocks))
    page.context.notices += [Diagnostic(location, message) for message in notices]
    return "".join(markup)


def _mark_message(markup: str) -> str:
    """The style sheet wraps a message's long lines. Arrays and tables scroll, to stay aligned."""
    is_message = _MESSAGE_PATTERN.match(markup)
    return markup.replace("<samp>", '<samp class="tfg-message">', 1) if is_message else markup


def _label_draft_outputs(outputs: str, draft: Draft, index: int) -> str:
    if draft.error and draft.error.cell == index:
        label = "The draft stopped here. The lesson fails only if the clean run fails too."
        outputs = render_text(draft.error.message, "tfg-output tfg-stopped")
    elif index in draft.missing:
        label = "Not run yet."
    elif index in draft.rerun_cells:
        label = "Draft: run again on top of the earlier run."
    else:
        return outputs and f'<div class="tfg-earlier">{render_note("Earlier run.")}{outputs}</div>'
    return f'<div class="tfg-draft">{render_note(label)}{outputs}</div>'


def _select_lexer(snippet: Snippet, code: str) -> str:
    """Pygments is slow to load IPython's lexer, so use it only if `code` may contain magics."""
    has_magic = not snippet.is_script and re.search(r"(?m)(^[ \t]*+|= *+)[%!]", code)
    return "ipython3" if snippet.language == "python" and has_magic else snippet.language


@disk_cached
def highlight_code(code: str, language: str) -> str:
    from pygments import format as format_tokens
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Token
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer, language = get_lexer_by_name("text"), "text"
    # 80% of tokens have these types. Omitting their spans speeds up page loading and indexing.
    unstyled_types = {Token.Name, Token.Operator, Token.Punctuation, Token.Text.Whitespace}
    tokens = lexer.get_tokens(re.sub(r"[\x02\x03]", "", code))
    merged = ((Token.Text if kind in unstyled_types else kind, text) for kind, text in tokens)
    formatter: HtmlFormatter[str] = HtmlFormatter(
        cssclass=f"language-{language} highlight", wrapcode=True
    )
    return format_tokens(merged, formatter).rstrip()


def render_claims(lesson: Lesson) -> str:
    if lesson.draft:
        return '<div class="tfg-claims"><p>The clean run will check the claims.</p></div>'
    record = lesson.get_public_record()
    if not record.claims:
        return '<div class="tfg-claims"><p>This snippet makes no claims.</p></div>'
    rows = "".join(
        f"<li><span>{escape(claim.statement)}</span> <small>Value <samp>{escape(claim.value)}"
        f"</samp>; bound: <samp>{escape(claim.bound)}</samp></small></li>"
        for claim in record.claims
    )
    device = record.device or {"kind": "cpu"}
    device_label = f"a GPU ({device['name']})" if device["kind"] == "gpu" else "the CPU"
    versions = [f"Python {record.libraries['python']}"] + [
        f"{label} {record.libraries[name]}"
        for module, label in _LIBRARY_LABELS.items()
        for name in record.imports
        if name.partition("-")[0] == module and record.libraries[name]
    ]
    environment = f"Checked on {device_label} with {', '.join(versions)}."
    result_count = "1 result" if len(record.claims) == 1 else f"{len(record.claims)} results"
    return (
        f'<details class="tfg-claims"><summary>{result_count} checked on {escape(device_label)}'
        f"</summary><ul>{rows}</ul><p>{escape(environment)}</p></details>"
    )


def render_lab(page: Page, name: str, extra_lessons: Sequence[str] = ()) -> str:
    """The lab receives the published data of the lesson `name`, if any, and of `extra_lessons`."""
    context, directory = page.context, page.context.get_source_path("labs")
    labs = [file.stem for file in (context.course.root / directory).glob("*.js")]
    if name not in labs:
        raise DirectiveError(describe_unknown("lab", name, labs, directory))
    own_lesson = page.get_lesson(name) if name in context.aliases else None
    extras = {alias: page.get_lesson(alias) for alias in extra_lessons}
    is_waiting = any(
        it and it.draft and not it.checked.data for it in (own_lesson, *extras.values())
    )
    if is_waiting and not context.is_interactive:
        return render_note("This lab waits for its lesson's first run.")

    def store_data(lesson: Lesson | None) -> str:
        if lesson and lesson.draft and context.is_interactive:
            return UNRECORDED_PREFIX + lesson.snippet.name.encode().hex()
        return store_json(lesson.record.data if lesson and lesson.record else {}, context.files)

    data = store_data(own_lesson)
    files = {alias: it.checked and store_data(it) for alias, it in extras.items()}
    others_attribute = f' data-others="{escape(json.dumps(files))}"' if files else ""
    module = (context.course.root / directory / f"{name}.js").read_bytes()
    kit_attribute = " data-kit" if _KIT_URL in module else ""  # other labs reserve their own height
    return (
        f'<div class="tfg-lab" id="lab.{escape(name)}" data-lab="{escape(name)}"{kit_attribute} '
        f'data-values="{data}"{others_attribute} '
        "data-search-exclude><noscript>This lab needs JavaScript.</noscript></div>"
    )


def render_diagnostics(diagnostics: Sequence[Diagnostic]) -> str:
    return render_text("\n\n".join(map(str, diagnostics)), "tfg-output tfg-error")
