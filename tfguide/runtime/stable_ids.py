"""Replace the random identifiers in HTML outputs, so that equal runs give equal records."""

import re
from collections.abc import Iterable

_UUID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
# An element's id, Bokeh's document, or a variable in folium's script.
_DECLARING_SYNTAX = r"""\bid=(?:["']|&quot;)|"docid":"|\bvar """
_DECLARATION = re.compile(
    rf'<table id="(T_[0-9a-f]{{5}})"|(?:{_DECLARING_SYNTAX})[\w-]{{0,40}}?({_UUID})'
)
_CANDIDATE = re.compile(rf"T_[0-9a-f]{{5}}|{_UUID}")
_NOT_TEXT = re.compile(r"(?s)<(script|style)\b.*?(?:</\1>|$)|<[^<>]*+>")


class StableIds:
    def __init__(self) -> None:
        self._replacements: dict[str, str] = {}

    def add_declared(self, markup: str, is_html: bool) -> None:
        """An identifier that `markup` also shows as text is data, and is kept."""
        if declared := [table or uuid for table, uuid in _DECLARATION.findall(markup)]:
            shown = set(_CANDIDATE.findall(_NOT_TEXT.sub(" ", markup) if is_html else ""))
            self.add_ids(name for name in declared if name not in shown)

    def add_ids(self, names: Iterable[str]) -> None:
        for name in names:
            prefix = "table_" if name.startswith("T_") else "id_"
            self._replacements.setdefault(name, f"{prefix}{len(self._replacements)}")

    def replace_ids(self, text: str) -> str:
        if not self._replacements:
            return text
        return _CANDIDATE.sub(lambda match: self._replacements.get(match[0], match[0]), text)
