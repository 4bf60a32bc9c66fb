"""Render a cell's output as a figure or a table, with the caption from the cell's options."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase

from tfguide.model.outputs import Output
from tfguide.model.snippet import Caption
from tfguide.render.links import rewrite_links
from tfguide.render.outputs import escape
from tfguide.render.sanitize import sanitize_output
from tfguide.render.syntax.jupyter import render_markdown


def render_captioned(
    outputs: list[Output],
    caption: Caption,
    render_outputs: Callable[[Sequence[Output]], str],
    resolve_url: Callable[[str], str],
) -> str:
    """The text before the first picture or table and after the last stays outside the figure."""
    indices = [i for i, it in enumerate(outputs) if it.get("data", {}).keys() - {"text/plain"}]
    outputs = list(outputs)
    for number, index in enumerate(indices):
        outputs[index] = _set_alt_text(outputs[index], caption, number)
    start, stop = (indices[0], indices[-1] + 1) if indices else (0, len(outputs))
    content = render_outputs(outputs[start:stop])
    markup = rewrite_links(sanitize_output(render_markdown(format_caption(caption))), resolve_url)
    markup = markup and f"<figcaption>{markup}</figcaption>"
    anchor = f' id="{escape(caption.label)}"' if caption.label else ""
    content = markup + content if caption.kind == "tbl" else content + markup
    figure = f'<figure class="tfg-labelled"{anchor}>{content}</figure>'
    return render_outputs(outputs[:start]) + figure + render_outputs(outputs[stop:])


def format_caption(caption: Caption) -> str:
    """Return `caption` as one paragraph of Markdown."""
    texts = [" ".join(text.split()) for text in caption.texts]
    if len(texts) > 1:
        texts = [f"({letter}) {text}" for letter, text in zip(ascii_lowercase, texts, strict=False)]
    title = caption.title and f"**{caption.title}{':' if texts else ''}**"
    return " ".join(filter(None, [title, *texts]))


def _set_alt_text(output: Output, caption: Caption, number: int) -> Output:
    """`output` is the cell's picture `number`. With an empty `alt`, it keeps its own text."""
    alt_texts = caption.alt_texts or [""]
    alt = alt_texts[min(number, len(alt_texts) - 1)]
    if not alt and caption.texts and output["data"].get("text/plain") == "A figure":
        alt = caption.texts[min(number, len(caption.texts) - 1)]
    return output | {"metadata": output.get("metadata", {}) | {"alt": alt}}
