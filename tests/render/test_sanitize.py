"""Sanitised output runs no script, and its styles affect no other element."""

import pytest

from tfguide.render.sanitize import sanitize_output
from tfguide.render.styles import scope_stylesheet

PAYLOAD = "parent.ran=1"
SCRIPTS = [
    f'<iframe src="data:text/html,<script>{PAYLOAD}</script>"></iframe>',
    f'<iframe src="\n d\tata:text/html,<script>{PAYLOAD}</script>"></iframe>',
    f'<iframe srcdoc="<script>{PAYLOAD}</script>"></iframe>',
    f'<object data="data:text/html,<script>{PAYLOAD}</script>"></object>',
    f'<embed src="javascript:{PAYLOAD}">',
    f'<a href="java&#9;script:{PAYLOAD}">a</a>',
    f'<form action="javascript:{PAYLOAD}"><button formaction="javascript:{PAYLOAD}">',
    f"<svg><script>{PAYLOAD}</script></svg>",
    f'<img src="data:," ONERROR="{PAYLOAD}">',
]
STYLES = [
    "} h1 { display: none }",
    "a { } } h1 { display: none }",
    "a { color: red ) } } h1 { display: none }",
    'a { content: "\n} } h1 { display: none }',
    "a { background: url(} } h1 { display: none } x) }",
    "@media all { } } h1 { display: none } }",
    r'a::after { content: "\3c /style><style>h1 { display: none }" }',
    "@import 'data:text/css,h1{display:none}';",
    "{" * 5000,
]


@pytest.mark.parametrize("markup", SCRIPTS)
def test_a_script_is_removed(markup):
    assert PAYLOAD not in sanitize_output(markup)


def test_an_animation_cannot_change_a_link():
    assert "href" not in sanitize_output('<svg><set attributeName="href" to="javascript:1"/></svg>')


@pytest.mark.parametrize("markup", ['<embed src="a.pdf">', '<object data="a.pdf"></object>'])
def test_an_embedded_file_becomes_a_frame(markup):
    assert sanitize_output(markup) == '<iframe src="a.pdf"></iframe>'


@pytest.mark.parametrize(
    "markup",
    [
        '<iframe src="https://example.com/embed" width="400"></iframe>',
        '<audio controls=""><source src="data:audio/wav;base64,AA=="></audio>',
        '<svg viewBox="0 0 1 1"><clipPath id="a"></clipPath><path d="M0 0"></path></svg>',
        '<details><summary data-a="1"><input type="checkbox"></summary></details>',
    ],
)
def test_media_and_controls_are_kept(markup):
    assert sanitize_output(markup) == markup


def test_a_contrasting_colour_is_added():
    css = scope_stylesheet("@media print { a > b { background: #fff } } i { color: red }")
    assert "@media print {a > b {background: #fff ;color:#000}}" in css
    assert "color:light-dark(red," in css


def test_in_a_browser_styles_apply_only_to_their_own_output(page):
    outputs = [f"<style>{css}</style>" for css in STYLES]
    outputs += [f"<svg><style>{css.replace('}', '&#125;')}</style></svg>" for css in STYLES]
    outputs.append("<style>b { display: none }</style><b>Hidden</b></div></body>")
    body = "".join(f"<div>{sanitize_output(output)}</div>" for output in outputs)
    page.set_content(f"<h1>Title</h1>{body}<p><b>Shown</b></p>")
    assert page.locator("body").inner_text().split() == ["Title", "Shown"]
