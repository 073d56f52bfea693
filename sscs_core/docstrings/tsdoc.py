"""TSDoc: JSDoc's tags without types, and with stricter escapes. It is read as JSDoc is."""

import re
from dataclasses import replace

from sscs_core.docstrings import jsdoc
from sscs_core.docstrings.layout import fill
from sscs_core.docstrings.structure import Role
from sscs_core.docstrings.style import Item, Style


def escape(text: str) -> str:
    """Keep text from becoming HTML, a tag, code or the comment's end."""
    return re.sub(r"[\\@{}<>`]|&(?=#?\w+;)|(?<=\*)/", r"\\\g<0>", text)


def write(item: Item, style: Style, width: int) -> list[str]:
    """Write a tag."""
    if item.role is not Role.RAISE:
        return jsdoc.write(item, replace(style, types=False), width)
    head = f"{style.spellings[item.role]} {{@link {item.name}}} "
    return fill(head, item.text, width, style.indent)
