"""Clean printed bytes for display: remove control codes, native logs and progress bars."""

import re

_COLOUR = re.compile(r"\x1b\[[\d;:]*+m")
_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\0-\x08\x0b\x0c\x0e-\x1f]"
)
_NATIVE_LOG = re.compile(
    r"(?m)(?=[WIET]|\d{4}-)(?:WARNING: All log messages before absl::InitializeLog"
    r"|[IWE]\d{4} [\d:.]+ +\d+ [\w.]+:\d+]"
    r"|\d{4}-\d\d-\d\d [\d:.]+: [IWE] [\w/.]+:\d+]"
    r"|^To enable the following instructions: ).*\n?"
    r"(?:=== Source Location Trace: ===.*\n(?:[\w/.]+:\d+\n)*\n*)?"
)
_KERAS_BAR = re.compile(
    r"(?m)^ *(\d+/\d+) (?:[━─]+ \d[\d:]*+s |- \d+s - )\d+[mu]?s/(?:step|sample)"
    r" *(- .*)?$(\n?)"
)
# Tracebacks that Python prints, as for a thread that dies, name local directories.
_TRACEBACK_DIRECTORIES = re.compile(
    r'(?m)^([ |]+File ")(?:\w:)?[/\\][^"\n]*[/\\](?=[^"/\\\n]+", line )'
)
# tqdm starts each redraw with a carriage return, and ends it with the time and the rate. A nested
# bar goes down a line first, and back up afterwards.
_TQDM_BAR = (
    r"[^\r\n]{0,300}?\[[\d:]+(?:<[\d:?]+)?, +(?:\?|[\d.]+)[^/\r\n]{0,30}/"
    r"(?:[^][\r\n]|\[[^][\r\n]*])*]"  # the rate's unit, and whatever the loop reports
)
_NESTED_BAR = re.compile(r"\n{1,9}\r[^\r\n\x1b]*(?:\x1b\[A)+")
_OUTER_BAR = re.compile(rf"\r({_TQDM_BAR}|(?= +\r))( *)(\r?\n|\r(?!{_TQDM_BAR}))?")


def clean_output(printed: bytes | bytearray, keeps_colours: bool = False) -> str:
    text = printed.decode("utf-8", "replace")
    if "\r" in text:
        text = _strip_tqdm(text)
    if "\r" in text:
        # A carriage return overwrites its line, so only the last version remains.
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    if keeps_colours and "\x1b" in text:
        text = _remove_noise("\n".join(map(_remove_escapes_but_colours, text.split("\n"))))
        return text if remove_colours(text) else ""
    return _remove_noise(_ESCAPES.sub("", text))


def remove_colours(text: str) -> str:
    return _COLOUR.sub("", text)


def _remove_escapes_but_colours(line: str) -> str:
    """A line with noise loses its colours too, as they would keep the patterns from matching."""
    if _remove_noise(plain := _ESCAPES.sub("", line)) != plain:
        return plain
    return _ESCAPES.sub(lambda escape: escape[0] if _COLOUR.fullmatch(escape[0]) else "", line)


def _remove_noise(text: str) -> str:
    text = _TRACEBACK_DIRECTORIES.sub(r"\1", _NATIVE_LOG.sub("", text))
    if "s/s" in text:  # keep the metrics; the bar and its timings differ from run to run
        text = _KERAS_BAR.sub(
            lambda bar: f"{bar[1]} {bar[2].rstrip()}{bar[3]}" if bar[2] else "", text
        )
    return text


def _strip_tqdm(text: str) -> str:
    """Remove tqdm's bars, but keep what the loop prints after a bar on the same line."""
    width = 0

    def remove_bar(match: re.Match[str]) -> str:
        nonlocal width
        bar, spaces, ending = match.groups()
        if not (bar or width):
            return match[0]  # another program is clearing the line
        padding = max(width - len(bar), 0)  # tqdm pads to overwrite a longer bar
        width = len(bar)
        return "" if ending else spaces[padding:]

    if "\x1b[A" in text:
        text = _NESTED_BAR.sub("", text)
    return _OUTER_BAR.sub(remove_bar, text)
