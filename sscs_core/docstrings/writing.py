"""A new doc comment, from its summary and entries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.layout import CLOSE, OPEN, fill, flat, width_of
from sscs_core.docstrings.style import Item, Style

_MARGINS = {"string": "", "block": " * ", "lines": "// "}


def comment(summary: str, items: Sequence[Item], style: Style, indent: str) -> list[str]:
    """Write a comment's lines, without `indent` and with each description between marks."""
    frame = CONVENTIONS[style.name].frame
    margin = _MARGINS[frame]
    width = style.line_length - width_of(indent + margin)
    summary = _marked(summary, style)
    below = sections(items, style, width, tabs=indent.endswith("\t"))
    if frame == "string":
        return _string(summary, below, style, width)
    if frame == "block" and style.one_line and not below and width_of(summary) + 4 <= width:
        return [f"/** {summary} */"]
    lines = [(margin + line).rstrip() for line in (*fill("", summary, width), *below)]
    return ["/**", *lines, " */"] if frame == "block" else lines


def entry(item: Item, style: Style, width: int) -> list[str]:
    """Write one entry's lines, with its description between marks."""
    item = replace(item, type=flat(item.type), text=_marked(item.text, style))
    return CONVENTIONS[style.name].write(item, style, width)


def quoted(text: str, opener: str) -> str:
    """Escape text for the string literal that `opener` starts."""
    quotes = opener.lstrip("rRuU")
    if opener[0] in "rR":  # it has no escapes, so the other quotes stand in
        return text.replace(quotes, ("'" if quotes[0] == '"' else '"') * len(quotes))
    return text.replace("\\", "\\\\").replace(quotes, f"\\{quotes[0]}" * len(quotes))


def _marked(text: str, style: Style) -> str:
    convention = CONVENTIONS[style.name]
    text = convention.escape(flat(text))
    if convention.frame == "string":  # at a line's start these open a test, a field or a directive
        text = re.sub(r"^(?:>>>|\.\. |[:@](?=\w+[^`]*:(?!`)))", r"\\\g<0>", text)
    return OPEN + text + CLOSE


def sections(items: Sequence[Item], style: Style, width: int, tabs: bool) -> list[str]:
    """Write the entries under their headings, with the gap that parts them from the summary."""
    convention = CONVENTIONS[style.name]
    if not convention.heading:
        lines = [line for item in items for line in entry(item, style, width)]
        return ["", *lines] if lines and style.gap_before_tags else lines
    step = "\t" if tabs else " " * style.indent
    inset = step if convention.indents_entries else ""
    lines = []
    for role, group in groupby(items, lambda item: item.role):
        lines += ["", *convention.heading(style.spellings[role])]
        for item in group:
            written = entry(item, style, width - width_of(inset))
            lines += [inset + re.sub(r"^ +", step, line) for line in written]
    return lines


def _string(summary: str, below: list[str], style: Style, width: int) -> list[str]:
    quotes, text = style.quotes, " ".join([summary, *below])
    opener = "r" + quotes if "\\" in text and quotes not in text else quotes
    summary, below = quoted(summary, opener), [quoted(line, opener) for line in below]
    alone = opener + summary + quotes
    if style.one_line and not below and (width_of(alone) <= width or not style.wraps_summary):
        return [alone]
    head = "" if style.second_line else opener
    lines = [head + summary]
    if style.wraps_summary:
        lines = fill("", head + summary, width)
    gap = [""] if below and style.gap_before_close else []
    return [*([] if head else [opener]), *lines, *below, *gap, quotes]
