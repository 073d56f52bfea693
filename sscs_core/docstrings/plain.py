"""Marked-up documentation turned into one plain sentence."""

import html
import re
from collections.abc import Callable, Iterable

Keep = Callable[[str], str]
Markup = Callable[[str, Keep], str]

_LONGEST = 2000  # characters of a paragraph that are searched for its first sentence
_KEPT = re.compile("\ue000(\\d+)\ue001")
_BREAK = re.compile(r"\.\. |>>>|```|[-*+•] |\d+[.)] |#+ |\| |@[a-z]+\b|[-=~^*#_+]{3,}$")
_OPENER = re.compile(
    r"(?:This|These|The|If|It|Note|NOTE|TODO|Use|Used|See|When|For|Returns?|Defaults?|Must|Should"
    r"|Can|May|Will|Only|Otherwise|In|By|You|We|An?|Examples?|Useful|Also|Throws|Raises)[ :]"
)
_DANGLING = re.compile(r"(?:[,:(]|\b(?:a|an|the|of|to|and|or|in|for|with|by|is|as|from))$")
_STOP = re.compile(r"[.!?][\"')]*(?= |$)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|cf|al|approx|resp|incl|a\.k\.a|w\.r\.t)|\.)$", re.I
)
_ASIDE = re.compile(r"[,;]? *\(?\b(?:for example|for instance|e\.g\.|i\.e\.|as follows),?:+$", re.I)
_NOT_PROSE = re.compile(
    r"(?:TODO|FIXME|XXX|NOTE|Deprecated|DEPRECATED)\b|[\w.]+\(.*\)(?: *-+>.*|\.?$)|[\w.]+\(.*\) -"
    r"|.*(?:\{@|%\(\w+\)s|>>>|\$\{?\w+\}|\ue002)|\{\w*\}|[@#<|%]|\.\. |https?:|[A-Z]+_[A-Z_]+$"
)
_IDENTIFIER = re.compile(r"[a-z]\w*(?:[A-Z_\d(]|\.\w)")

_HTML_BLOCK = re.compile(r"</?(?:p|pre|ul|ol|dl|table|h\d|div|blockquote|hr|li)\b[^<>]*>", re.I)
_HTML_CODE = re.compile(r"<(code|tt|var|samp|kbd)>(.*?)</\1>", re.I)
_HTML_INLINE = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|code|tt|var|sub|sup|cite|font|small|dfn|abbr|img)"
    r"(?: [^<>]*=[^<>]*)?/?>",
    re.I,
)
_INLINE_TAG = re.compile(r"(?:\[([^\]]+)\])?\{ ?@(\w+)\s*((?:[^{}]|\{[^{}]*\})*)\}")
_TARGET = re.compile(r"([^\s(|]*(?:\([^)]*\))?)[\s|]*(.*)")
_BACKTICKS = re.compile(r"(`+)(.+?)\1")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,2})(?=[^\s*])([^*]+?)(?<=\S)\1(?![\w*])")
_UNDERSCORED = re.compile(r"(?<!\w)_([A-Za-z][A-Za-z ]*)_(?!\w)")
_MARKDOWN_LINK = re.compile(r"\[([^\]]+)\]\([^)\s]+\)")
_ROLE = re.compile(r"(?:(?::[\w-]+)+:)?(`+)(.+?)\1(?:__?\b)?")
_EPYTEXT = re.compile(r"\b([LCIBUM])\{((?:[^{}]|\{[^{}]*\})*)\}")
_CITATION = re.compile(r" ?\[[\w#*]+\]_")
_GO_LINK = re.compile(r"(?<![\w\]])\[(\*?[A-Za-z][\w./]*)\](?!\w)")


def first_sentence(lines: Iterable[str], markup: Markup) -> str:
    """Return the first sentence in its own case, or nothing if the text opens with no prose."""
    kept: list[str] = []

    def keep(code: str) -> str:
        # Code is set aside so that its dots and stars are not read as punctuation.
        kept.append(restore(code).strip())
        return f"\ue000{len(kept) - 1}\ue001"

    def restore(text: str) -> str:
        return _KEPT.sub(lambda found: "".join(kept[int(found[1]) : int(found[1]) + 1]), text)

    text = _cut(" ".join(markup(_paragraph(lines), keep).split()))
    text = _ASIDE.sub("", re.sub(r"^[-–—:,] *", "", text)).rstrip(" ,;")
    plain = restore(text)
    if text.endswith(":") or _NOT_PROSE.match(plain) or not re.search(r"[^\W\d_]{2}", plain):
        return ""
    plain = re.sub(r" +([.,;])(?= |$)", r"\1", plain)
    return plain if plain.endswith("?") else plain.rstrip(".! ") + "."


def capitalized(text: str) -> str:
    """Put a capital first, unless the text starts with an identifier."""
    return text if _IDENTIFIER.match(text) else text[:1].upper() + text[1:]


def _paragraph(lines: Iterable[str]) -> str:
    taken: list[str] = []
    for line in lines:
        if not taken:
            if line:
                taken.append(line.removesuffix("\\"))
            continue
        if re.fullmatch(r"[-=~^]{3,}", line) and len(taken) == 1:
            return ""  # a heading
        if not line or _BREAK.match(line):
            break
        if _OPENER.match(line) and not _DANGLING.search(taken[-1]):
            break  # the full stop was forgotten
        taken.append(line.removesuffix("\\"))
    return " ".join(taken)[:_LONGEST]


def _cut(text: str) -> str:
    for stop in _STOP.finditer(text):
        before, after = text[: stop.start()], text[stop.end() + 1 :]
        if _ABBREVIATION.search(before[-8:]):
            continue
        if after[:1].islower() and (before.endswith("etc") or stop[0] != "."):
            continue
        if text.count("(", 0, stop.end()) > text.count(")", 0, stop.end()) and ")" in after:
            continue
        return before + stop[0][1:] + stop[0][0]
    return text


def from_rest(text: str, keep: Keep) -> str:
    """Strip reStructuredText and Epytext."""

    def reference(found: re.Match[str]) -> str:
        target = found[2]
        if found[1] != "``":
            target = re.sub(r"(?<=\S) ?<[^<>]*>$", "", target)
            target = target.rpartition(".")[2] if target[0] == "~" else target.lstrip(".!")
            target = re.sub(r"^_[a-z]+\.", "", target)  # a project's shorthand for a module
        return keep(target)

    text = _EPYTEXT.sub(reference, _ROLE.sub(reference, text))
    return _EMPHASIS.sub(r"\2", _CITATION.sub("", text)).replace("\\*", "*")


def from_html(text: str, keep: Keep) -> str:
    """Strip inline tags, HTML and Markdown."""

    def inline(found: re.Match[str]) -> str:
        label, tag, content = found.groups()
        before = f"[{label}]" if label else ""
        if tag.startswith("link") and (link := _TARGET.match(content)):
            target = link[1].partition("(")[0].removeprefix("module:")
            name = re.split(r"[~/]", target)[-1].lstrip("#").replace("#", ".")
            return label or link[2] or keep(name)
        if tag == "return":
            return f"Returns {content.rstrip('.')}."
        if tag in ("code", "literal", "value", "systemProperty", "index", "summary"):
            return before + keep(content.lstrip("#") if tag == "value" else content)
        return "\ue002"  # stands for text that is not here

    for _ in range(2):  # a link's label may hold a tag
        text = _INLINE_TAG.sub(inline, text)
    text = _BACKTICKS.sub(lambda found: keep(found[2]), text)
    text = _HTML_CODE.sub(lambda f: keep(html.unescape(_HTML_INLINE.sub("", f[2]))), text)
    text = next((part for part in _HTML_BLOCK.split(text) if part.strip()), "")
    text = re.sub(r"<br ?/?>|<!--.*?-->", " ", _HTML_INLINE.sub("", text), flags=re.I)
    text = re.split(r" @(?:param|returns?|see|throws|type|private|internal)\b", text)[0]
    text = _UNDERSCORED.sub(r"\1", _EMPHASIS.sub(r"\2", _MARKDOWN_LINK.sub(r"\1", text)))
    text = re.sub(r"\\([@{}<>*`\[\]\\])", r"\1", text)
    return re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text)


def from_go(text: str, keep: Keep) -> str:
    """Strip the brackets of doc links, and backticks."""
    return _GO_LINK.sub(r"\1", _BACKTICKS.sub(lambda found: keep(found[2]), text))
