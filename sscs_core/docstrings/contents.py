"""Which entries a definition's doc comment has."""

import re
from collections.abc import Iterable, Iterator

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.reading import doc_of
from sscs_core.docstrings.structure import Doc, Role
from sscs_core.docstrings.style import Item, Style
from sscs_core.docstrings.wording import entry_text, spelled
from sscs_core.languages.base import Definition
from sscs_core.records import Ask, Kind, Param, Prose, Task

_TYPE_LETTERS = {"K": "key", "V": "value", "E": "element", "R": "result"}
_EMPTY_RESULTS = {"void": "Nothing.", "Promise<void>": "A promise that resolves with no value."}
_MOST_NAMED = 4


def items_of(definition: Definition, style: Style) -> list[Item]:
    """List the entries of a new doc comment, in order, as yet without the model's prose."""
    facts, role = definition.facts, Role.PARAM
    params = facts.params
    if definition.kind is Kind.CLASS and not CONVENTIONS[style.name].is_strict:
        if style.args_in_class and (constructor := _undocumented_constructor(definition)):
            params = constructor.facts.params
        elif Role.ATTRIBUTE in style.spellings and not style.fields_as_params:
            role = Role.ATTRIBUTE
    elif _leaves_args_to_class(definition, style):
        params = ()
    items = [*map(type_param_item, facts.type_params), *param_items(params, role)]
    if facts.yields:
        items.append(Item(Role.YIELD, type=facts.yield_type or "", ask=Ask(Task.RETURN)))
    if facts.returns and facts.yields:
        text = "The value that the generator ends with."
        items.insert(-1, Item(Role.RETURN, type=facts.return_type or "", text=text))
    elif facts.returns and facts.return_type in _EMPTY_RESULTS:
        items.append(Item(Role.RETURN, "", facts.return_type, _EMPTY_RESULTS[facts.return_type]))
    elif facts.returns:
        items.append(Item(Role.RETURN, type=facts.return_type or "", ask=Ask(Task.RETURN)))
    items += map(raise_item, facts.raises)
    return [item for item in items if item.role in style.spellings]


def missing_sections(definition: Definition, doc: Doc) -> list[Item]:
    """List the entries of the sections that a doc comment does not have at all."""
    present = {entry.role for entry in doc.entries(*Role)}
    for alike in ({Role.PARAM, Role.KEYWORD, Role.ATTRIBUTE}, {Role.RETURN, Role.YIELD}):
        present |= alike if present & alike else set()
    items = items_of(definition, CONVENTIONS[doc.style].default)
    return [item for item in items if item.role not in present]


def param_items(params: Iterable[Param], role: Role) -> Iterator[Item]:
    """Give each parameter its entry; a destructured one gets a name that no other has."""
    params = tuple(params)
    taken = {param.name for param in params}
    for param in params:
        if param.name is not None:
            yield Item(role, param.name, param.type or "", "", Ask(Task.PARAM, param.name), param)
            continue
        name = stem = "values" if param.pattern.startswith("[") else "options"
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}{number}"
        taken.add(name)
        yield Item(role, name, param.type or "", _pattern_text(param.pattern), None, param)


def type_param_item(name: str) -> Item:
    """Describe a type parameter by its name."""
    words = _TYPE_LETTERS.get(name) or spelled(
        re.sub(r"^T(?=[A-Z][a-z])|(?<=[a-z])T(ype)?$", "", name)
    )
    if len(words.rstrip("0123456789")) < 2 or words == "type":
        return Item(Role.TYPE_PARAM, name, text=f"The type that {name} stands for.")
    return Item(Role.TYPE_PARAM, name, text=f"The {words} type.")


def raise_item(name: str) -> Item:
    """Give an exception its entry."""
    return Item(Role.RAISE, name, ask=Ask(Task.RAISE, name))


def text_of(item: Item, definition: Definition, style: Style, prose: Prose) -> str:
    """Return an entry's description in the style's voice."""
    text = prose.entries[item.ask] if item.ask else item.text
    if item.role in (Role.RETURN, Role.YIELD):  # the heading or tag has said so
        text = re.sub(r"^(?:Returns?|Yields?) (the|an?) ", lambda m: f"{m[1].title()} ", text)
    return entry_text(text, style, verbatim=f"{item.type} {definition.owner}")


def documented_by_class(definition: Definition) -> bool:
    """Tell whether this is a constructor whose class's doc lists its arguments."""
    owner = definition.parent if definition.kind is Kind.CONSTRUCTOR else None
    doc = doc_of(owner) if owner else None
    return bool(doc and doc.entries(Role.PARAM) and not CONVENTIONS[doc.style].is_strict)


def _leaves_args_to_class(definition: Definition, style: Style) -> bool:
    if definition.kind is not Kind.CONSTRUCTOR or not definition.parent:
        return False
    if definition.parent.doc:
        return documented_by_class(definition)
    return style.args_in_class and not CONVENTIONS[style.name].is_strict


def _undocumented_constructor(definition: Definition) -> Definition | None:
    constructors = [each for each in definition.constructors if not each.is_overload_stub]
    docs = filter(None, map(doc_of, constructors))
    if not constructors or any(doc.entries(Role.PARAM) for doc in docs):
        return None
    return max(constructors, key=lambda each: sum(not p.variadic for p in each.facts.params))


def _pattern_text(pattern: str) -> str:
    inner = re.sub(r"""(["'`]).*?\1|//.*|/\*(?s:.*?)\*/""", "", pattern[1:-1])
    depth, names = 0, []
    for token in re.finditer(r"[(\[{]|[)\]}]|(?:^|,)\s*([\w$]+)", inner):
        if not token[1]:
            depth += 1 if token[0] in "([{" else -1
        elif not depth:
            names.append(token[1])
    whole = "An array" if pattern.startswith("[") else "An object"
    if not names:
        return f"{whole}, which is destructured."
    *most, last = names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], "more"]
    return f"{whole} with {', '.join(most)} and {last}." if most else f"{whole} with {last}."
