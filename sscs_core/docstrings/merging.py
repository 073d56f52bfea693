"""Mending a doc comment, entry by entry. Whatever is not mended keeps its bytes."""

import re
from collections.abc import Iterable, Sequence

from sscs_core.docstrings import writing
from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.faults import Code, Fault, listed, runs, says_none
from sscs_core.docstrings.layout import unmarked, width_of
from sscs_core.docstrings.misnaming import repeats
from sscs_core.docstrings.reading import parse
from sscs_core.docstrings.structure import Doc, Entry, Name, Role, Section
from sscs_core.docstrings.style import Item, Style
from sscs_core.records import SscsError

_ROLES = tuple(Role)
_BLOCK = re.compile(r"(?:[-*+]|\d+[.)]|\.\.) |>>>|```")  # a line that is not running text


def renames(doc: Doc, faults: Sequence[Fault]) -> list[tuple[Fault, Fault]]:
    """Pair the faults of a list where exactly one name left and one arrived in its place."""
    pairs = []
    for role in (Role.TYPE_PARAM, Role.PARAM, Role.ATTRIBUTE):
        left = [f for f in faults if f.role is role and f.code is Code.EXTRA_PARAM]
        came = [f for f in faults if f.role is role and f.code is Code.MISSING_PARAM]
        if len(left) != 1 or len(came) != 1:
            continue
        old, new = left[0], came[0]
        names = dict.fromkeys(name.root for entry in listed(doc, role) for name in entry.names)
        before = [name for name in names if name == old.name or name in new.order]
        after = [name for name in new.order if name == new.name or name in names]
        is_variadic = bool(new.item and new.item.param and new.item.param.variadic)
        is_alike = not doc.comment.is_string or doc.is_starred(old.offset) == is_variadic
        if before.index(old.name) == after.index(new.name) and is_alike:
            pairs.append((old, new))
    return pairs


class Mender:
    """A doc comment being mended. It is read again after each step, so offsets stay true."""

    def __init__(self, doc: Doc, style: Style, indent: str, newline: str) -> None:
        self.doc = doc
        self.dropped: list[str] = []
        self._style = style
        self._indent = indent  # of the line on which the comment starts
        self._newline = newline

    def rename(self, role: Role, old: str, new: str) -> None:
        """Give a name's entries another name."""
        names = (name for entry in listed(self.doc, role) for name in entry.names)
        self._replace(
            (n.start, n.start + len(re.split(r"[.\[\]]", n.text)[0]), new)
            for n in names
            if n.root == old
        )

    def respell(self, name: Name, new: str) -> None:
        """Replace one mention of a name."""
        self._replace([(name.start, name.start + len(name.text), new)])

    def join_repeats(self, role: Role, order: tuple[str, ...]) -> None:
        """Move what a parameter's later entries say under its first."""
        documented = {name.root for entry in listed(self.doc, role) for name in entry.names}
        unlisted = [name for name in order if name not in documented]
        while found := repeats(self.doc, role, order):
            first, again = found[0]
            name = first.names[0].text
            if " ".join(again.text).split() == " ".join(first.text).split():
                addition = ""
            elif unlisted:
                raise SscsError(f"one of the entries for '{name}' may be meant for '{unlisted[0]}'")
            else:
                addition = self._sequel(first, again)
            types = self._types(role, name)
            row = types[0].rows.start if types else -1
            if row in self._group(again) and row not in self._group(first):
                field = self.doc.comment.raw[slice(*self._span(types[0].rows))]
                addition += self._newline + self._margin(first.rows.start) + field
            end = self.doc.comment.lines[first.rows[-1]].right
            self._delete(again.rows, with_gap_below=False)
            self._replace([(end, end, addition)])
            for spare in reversed(self._types(role, name)[1:]):
                self._delete(spare.rows, with_gap_below=False)

    def reorder(self, role: Role, order: tuple[str, ...]) -> None:
        """Put the entries in the signature's order; what lies between them stays in place."""
        changes = []
        for run in runs(self.doc, role, order):
            slots = [self._span(self._group(entry)) for _, entry in run]
            due = sorted(zip((place for place, _ in run), slots, strict=True))
            for slot, (_, source) in zip(slots, due, strict=True):
                changes.append((*slot, self.doc.comment.raw[slice(*source)]))
        self._replace(changes)

    def add(self, item: Item, order: tuple[str, ...]) -> None:
        """Add an entry after that of the nearest earlier name, or in a new section."""
        self._make_room()
        entries = [entry for entry in self.doc.entries(item.role) if not entry.is_type]
        if not entries:
            self._add_section(item)
            return
        if says_none(entries):
            self._insert(item, entries[0].rows, after=True)
            self.drop(item.role, entries[0].names[0].root)
            return
        earlier = order[: order.index(item.name)] if item.name in order else None
        if earlier is None:
            self._insert(item, self._group(entries[-1]), after=True)
            return
        placed = (pair for run in runs(self.doc, item.role, order) for pair in run)
        anchors = [entry for place, entry in placed if place < len(earlier)]
        self._insert(item, self._group(anchors[-1] if anchors else entries[0]), bool(anchors))

    def drop(self, role: Role, name: str) -> None:
        """Remove a name's entries, or all of a role that has no names, and keep their text."""
        while found := [
            entry
            for entry in listed(self.doc, role)
            if not name or any(each.root == name for each in entry.names)
        ]:
            entry = found[0]
            if name and any(each.root != name for each in entry.names):
                self._drop_name(entry, name)
                continue
            section, rows, lines = self._section(entry), entry.rows, self.doc.comment.lines
            self.dropped.append(" ".join(filter(None, (lines[row].text for row in rows))))
            is_last = len(section.entries) == 1
            self._delete(
                range(section.rows.start, rows.stop) if is_last else rows,
                entry is section.entries[0] and not is_last,
            )

    def fill(self, summary: str) -> None:
        """Write a summary in place of a comment that has no text left."""
        first, *rest = writing.comment(summary, (), self._style, self._indent)
        text = self._newline.join([first, *(self._indent + line for line in rest)])
        self._replace([(0, len(self.doc.comment.raw), unmarked(text)[0])])

    def _sequel(self, first: Entry, again: Entry) -> str:
        """Lay out one entry's description as further lines of another's."""
        if any(line.endswith("::") for line in first.text):
            raise SscsError(f"the entries for '{first.names[0].text}' cannot be joined safely")
        comment, head = self.doc.comment, again.text[0]
        line = comment.lines[again.rows[-len(again.text)]]
        margin = self._margin(first.rows.start) + " " * self._style.indent
        if head == line.text:
            margin = comment.raw[line.left : line.start]
        elif not comment.is_string and first.text[0].startswith("- "):
            # After a tag's name a lone dash is a separator, and no bullet.
            is_list = any(each.startswith("- ") for each in again.text[1:])
            head = head if is_list else head.removeprefix("- ")
        # Without a gap, the text would run on in a list's last item or a doctest's output.
        lead = first.text[0] if comment.is_string else first.text[0].removeprefix("- ")
        edges = (lead, *first.text[1:], head or "".join(again.text[1:2]))
        gap = self._newline + margin.rstrip() if any(map(_BLOCK.match, edges)) else ""
        rest = comment.raw[line.right : comment.lines[again.rows[-1]].end]
        return gap + (head and self._newline + margin + head) + rest

    def _types(self, role: Role, name: str) -> list[Entry]:
        fields = (entry for entry in self.doc.entries(role) if entry.is_type)
        return [each for each in fields if [n.text for n in each.names] == [name]]

    def _drop_name(self, entry: Entry, name: str) -> None:
        raw = self.doc.comment.raw
        at = next(at for at, each in enumerate(entry.names) if each.root == name)
        ends = [each.start + len(each.text) for each in entry.names]
        ends = [len(raw) - len(raw[end:].lstrip("`")) for end in ends]
        starts = [len(raw[: each.start].rstrip("`*\\")) for each in entry.names]
        start, end = (ends[at - 1], ends[at]) if at else (starts[0], starts[1])
        self.dropped.append(raw[start:end].strip(", "))
        self._replace([(start, end, "")])

    def _delete(self, rows: range, with_gap_below: bool) -> None:
        lines = self.doc.comment.lines
        above = next((line for line in reversed(lines[: rows.start]) if line.text), None)
        below = next((line for line in lines[rows.stop :] if line.text), None)
        first, last = lines[rows.start], lines[rows.stop - 1]
        # Of the gaps above and below, the one that sets the section apart has to stay.
        if below and (with_gap_below or not above):
            self._replace(
                [(first.left, below.left, "") if rows.start else (first.start, below.start, "")]
            )
        elif not above:
            self._replace([(first.start, last.end, "")])
        else:
            is_tight = below and lines[rows.stop].text
            start = (lines[rows.start - 1] if is_tight else above).right
            self._replace([(start, self._end(rows), "")])

    def _end(self, rows: range) -> int:
        """Return where some rows end, short of the space before a comment's closer."""
        comment = self.doc.comment
        line = comment.lines[rows.stop - 1]
        return (
            line.end if line is comment.lines[-1] and comment.closer.endswith("/") else line.right
        )

    def _section(self, entry: Entry) -> Section:
        return next(section for section in self.doc.sections if entry.rows.start in section.rows)

    def _group(self, entry: Entry) -> range:
        """Return the rows of an entry with its neighbours: its type, its members, loose prose."""
        entries = self._section(entry).entries
        roots = {name.root for name in entry.names}
        first = last = entries.index(entry)
        kinds = [each.is_type for each in entries if each.role is entry.role]
        types_apart = sum(kinds) > 1 and kinds == sorted(kinds)  # all of them, below the list

        def belongs(other: Entry) -> bool:
            is_ours = other.role is entry.role and {name.root for name in other.names} <= roots
            return is_ours and not (other.is_type and types_apart)

        while first and entries[first - 1].is_type and belongs(entries[first - 1]):
            first -= 1
        while last + 1 < len(entries) and belongs(entries[last + 1]):
            last += 1
        return range(entries[first].rows.start, entries[last].rows.stop)

    def _span(self, rows: range) -> tuple[int, int]:
        lines = self.doc.comment.lines
        return lines[rows.start].start, lines[rows.stop - 1].end

    def _margin(self, row: int) -> str:
        comment = self.doc.comment
        if row:
            return comment.raw[comment.lines[row].left : comment.lines[row].start]
        if comment.opener == "//":
            return self._indent + comment.raw[: comment.lines[0].start]
        return self._indent + ("" if comment.is_string else " * ")

    def _insert(self, item: Item, beside: range, after: bool) -> None:
        margin = self._margin(beside.start)
        lines = writing.entry(item, self._style, self._style.line_length - width_of(margin))
        section = next(each for each in self.doc.sections if beside.start in each.rows)
        rows = [e.rows for e in section.entries if e.role is item.role and not e.is_type]
        spaced = len(rows) > 1 and not any(
            self.doc.comment.lines[r.start - 1].text for r in rows[1:]
        )
        gap = [""] if spaced else []
        self._put([*gap, *lines] if after else [*lines, *gap], margin, beside, after)

    def _add_section(self, item: Item) -> None:
        doc, style = self.doc, self._style
        headed = CONVENTIONS[style.name].heading is not None
        parts = doc.sections if headed else doc.entries(*Role)
        later = [p.rows for p in parts if _ROLES.index(p.role) > _ROLES.index(item.role)]
        filled = [row for row, line in enumerate(doc.comment.lines) if line.text] or [0]
        margin = self._margin(parts[0].rows.start if parts else 0)
        width = style.line_length - width_of(margin)
        lines = writing.sections([item], style, width, tabs=margin.endswith("\t"))
        gap = [""] if headed or (not parts and style.gap_before_tags) else []
        lines = lines[not lines[0] :]
        if later:
            self._put([*lines, *gap], margin, later[0], after=False)
        else:
            self._put(
                [*gap, *lines],
                margin,
                parts[-1].rows if parts else range(filled[-1], filled[-1] + 1),
                after=True,
            )

    def _put(self, lines: list[str], margin: str, beside: range, after: bool) -> None:
        comment = self.doc.comment
        lines = unmarked("\n".join(lines))[0].split("\n")
        if comment.is_string:
            lines = [writing.quoted(line, comment.opener) for line in lines]
        if after and lines[0] and comment.lines[beside.stop - 1].text.endswith("\\"):
            lines = ["", *lines]  # or the backslash would join the two entries
        lines = [(margin + line).rstrip() for line in lines]
        if after:
            end = self._end(beside)
            self._replace([(end, end, "".join(self._newline + line for line in lines))])
        else:
            start = comment.lines[beside.start].start
            text = "".join(line + self._newline for line in lines) + margin
            self._replace([(start, start, text.removeprefix(margin))])

    def _make_room(self) -> None:
        """Let a comment of one line take more."""
        comment = self.doc.comment
        if len(comment.lines) > 1 or not comment.closer:
            return
        line, end, below = comment.lines[0], len(comment.raw), self._newline + self._indent
        if comment.is_string:
            quotes = comment.closer[0] * 3
            opener = comment.opener.rstrip("'\"") + quotes
            self._replace([(0, line.left, opener), (line.right, end, below + quotes)])
        else:
            closer = f"{below} {comment.closer}"
            self._replace([(line.left, line.start, f"{below} * "), (line.end, end, closer)])

    def _replace(self, changes: Iterable[tuple[int, int, str]]) -> None:
        raw = self.doc.comment.raw
        for start, end, text in sorted(changes, reverse=True):
            raw = raw[:start] + text + raw[end:]
        # A quote or a backslash that now touches the closing quotes would become part of them.
        if self.doc.comment.is_string and raw[-4:] != self.doc.comment.raw[-4:]:
            raw = re.sub(
                r"""(?<=[^'"\\])(?:(['"])\1?|\\+['"]?)(?=(?:\"{3}|'{3})\Z)""", r"\g<0> ", raw
            )
        doc = parse(raw, (self._style.name,))
        if doc is None:
            raise SscsError("the docstring cannot be updated without breaking its quotes")
        self.doc = doc
