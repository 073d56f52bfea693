"""The scopes, imports and exports of JavaScript and TypeScript."""

import re

from tree_sitter import Node

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.calls import Calls, around, defined_by, is_field, mentions, only
from sscs_core.languages.javascript.binding import EXPRESSIONS, FIELDS
from sscs_core.languages.javascript.definition import FUNCTIONS, ScriptDefinition
from sscs_core.records import Kind
from sscs_core.syntax.nodes import child_of_type, parts

Target = Definition | SourceFile | None

_NAMES = ("identifier", "shorthand_property_identifier_pattern", "type_identifier")
_PATTERNS = frozenset({"array_pattern", "object_pattern", "rest_pattern"})
_PATTERN_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}
_BLOCKS = FUNCTIONS | {"program", "statement_block", "for_statement", "switch_body"}
_REQUIRE = re.compile(r"""require\(\s*["']([^"']+)["']\s*\)""")
_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")


class ScriptCalls(Calls):
    """Resolves `f()`, `new C()`, `this.f()`, `C.f()` and `module.f()`, through relative imports."""

    def callee(self, file: SourceFile, name: Node) -> Definition | None:
        """Find what an identifier calls."""
        called, call, receiver = name, name.parent, None
        if call and call.type == "member_expression" and is_field(call, "property", name):
            receiver = call.child_by_field_name("object")
            called, call = call, call.parent
        if not (
            call and (is_field(call, "function", called) or is_field(call, "constructor", called))
        ):
            return None
        wanted = file.spelled(name)
        if receiver is None:
            found = self._named(file, wanted, name)
            if isinstance(found, SourceFile):
                found = self._exported(found, "module.exports")
        elif receiver.type == "this":
            found = self._of_this(file, receiver, wanted)
        else:
            holder = self._named(file, file.spelled(receiver), name)
            if isinstance(holder, Definition):
                found = _member(holder, wanted, is_static=True)
            else:
                found = self._exported(holder, wanted)
        return found if isinstance(found, Definition) else None

    def scope_of(self, path: list[Node]) -> Node | None:
        """Return the scope in which an identifier is bound or assigned."""
        if path[0].type not in _NAMES:
            return None
        index = 1
        while path[index].type in _PATTERNS or is_field(
            path[index], _PATTERN_FIELDS.get(path[index].type, "pattern"), path[index - 1]
        ):
            index += 1
        child, parent, above = path[index - 1], path[index], path[index + 1 :]
        if parent.type == "formal_parameters":
            return above[0]
        if parent.type in ("import_clause", "namespace_import"):
            return path[-1]
        if parent.type == "import_specifier":
            return path[-1] if parts(parent)[-1] == child else None
        if is_field(parent, "parameter", child):
            return parent
        if is_field(parent, "left", child) and parent.type != "binary_expression":
            if parent.child_by_field_name("kind") and not child_of_type(parent, "var"):
                return parent
            # An assignment may change the name for everybody, wherever it stands.
            return path[-1] if "assignment" in parent.type else _nearest(above, FUNCTIONS)
        if not is_field(parent, "name", child):
            return None
        if parent.type in EXPRESSIONS:
            return parent
        if parent.type == "variable_declarator" and above[0].type == "variable_declaration":
            return _nearest(above, FUNCTIONS)
        is_value = parent.type.endswith(("declarator", "function_declaration", "class_declaration"))
        return _nearest(above, _BLOCKS) if is_value or parent.type == "function_signature" else None

    def _named(self, file: SourceFile, name: str, use: Node) -> Target:
        binder = only(self.binders(file, name, use))
        if binder is None or not self.hop():
            return None
        path = around(file, binder)
        holder = path[1]
        if statement := next((node for node in path if node.type == "import_statement"), None):
            module = self._source_of(file, statement)
            if holder.type == "namespace_import":
                return module
            original = holder.child_by_field_name("name")
            return self._exported(module, file.spelled(original) if original else "default")
        declarator = path[2] if holder.type == "object_pattern" else holder
        value = declarator.child_by_field_name("value")
        if value and (required := _REQUIRE.fullmatch(file.source.text(value))):
            module = self._module(file, required.group(1))
            return module if declarator == holder else self._exported(module, name)
        return defined_by(file, binder)

    def _exported(self, file: SourceFile | None, name: str) -> Target:
        if file is None or not self.hop():
            return None
        found: list[Target] = []
        for statement in parts(file.source.root):
            if statement.type == "export_statement":
                found += self._from_export(file, statement, name)
            elif statement.type == "expression_statement":
                found += self._from_assignment(file, statement.children[0], name)
        return found[0] if len(found) == 1 else None

    def _from_export(self, file: SourceFile, statement: Node, name: str) -> list[Target]:
        if child_of_type(statement, "default"):
            return [self._value(file, parts(statement)[-1])] if name == "default" else []
        if child_of_type(statement, "*"):
            passed_on = self._exported(self._source_of(file, statement), name)
            return [passed_on] if passed_on and name != "default" else []
        for specifier in parts(child_of_type(statement, "export_clause")):
            names = [file.spelled(part) for part in parts(specifier)]
            if names[-1:] == [name]:
                if statement.child_by_field_name("source"):
                    return [self._exported(self._source_of(file, statement), names[0])]
                return [self._named(file, names[0], statement)]
        declaration = statement.child_by_field_name("declaration")
        declared = [declaration, *parts(declaration)] if declaration else []
        named = (node.child_by_field_name("name") for node in declared)
        is_here = any(node and file.spelled(node) == name for node in named)
        return [self._named(file, name, statement)] if is_here else []

    def _from_assignment(self, file: SourceFile, node: Node, name: str) -> list[Target]:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if node.type != "assignment_expression" or left is None or right is None:
            return []
        target = file.spelled(left)
        if (
            target == name == "module.exports"
            or target.removeprefix("module.") == f"exports.{name}"
        ):
            return [self._value(file, right)]
        is_table = target == "module.exports" and right.type == "object"
        return [
            self._value(file, entry.child_by_field_name("value") or entry)
            for entry in (parts(right) if is_table else [])
            if name
            == file.spelled(
                entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
            )
        ]

    def _value(self, file: SourceFile, node: Node) -> Target:
        if node.type.endswith("identifier"):
            return self._named(file, file.spelled(node), node)
        return (
            file.language.define(file, node)
            if node.type in FUNCTIONS or "class" in node.type
            else None
        )

    def _of_this(self, file: SourceFile, this: Node, name: str) -> Definition | None:
        path = around(file, this)
        binds_this = (FUNCTIONS - {"arrow_function"}) | FIELDS | {"class_static_block"}
        index = next((i for i, node in enumerate(path) if node.type in binds_this), None)
        if index is None or path[index + 1].type != "class_body":
            return None
        cls = file.language.define(file, path[index + 2])
        return _member(cls, name, bool(child_of_type(path[index], "static"))) if cls else None

    def _source_of(self, file: SourceFile, statement: Node) -> SourceFile | None:
        source = statement.child_by_field_name("source")
        return self._module(file, file.spelled(source)[1:-1]) if source else None

    def _module(self, file: SourceFile, specifier: str) -> SourceFile | None:
        folders = self.project.folders_above(file)
        if not (folders and specifier.startswith(".")):
            return None
        base = folders[0] / specifier
        # TypeScript sources import each other by the names of their compiled files.
        stem = re.sub(r"\.[cm]?jsx?$", "", specifier)
        return (
            self.project.file(base)
            or only(self.project.file(folders[0] / f"{stem}{suffix}") for suffix in _SUFFIXES)
            or only(self.project.file(base / f"index{suffix}") for suffix in _SUFFIXES)
        )


def _nearest(path: list[Node], types: frozenset[str]) -> Node | None:
    return next((node for node in path if node.type in types or node.type == "program"), None)


def _member(cls: Definition, name: str, is_static: bool) -> Definition | None:
    """Find a class's one method of this name, unless something assigns over it."""
    for mention in mentions(cls.file, name):
        _, access, holder, *_ = [*around(cls.file, mention), mention]
        is_assigned = holder.type == "assignment_expression" and is_field(holder, "left", access)
        if is_assigned and f".{name}.bind(" not in cls.file.source.text(holder):
            return None
    found = only(
        member
        for member in (cls.members if cls.kind == Kind.CLASS else [])
        if isinstance(member, ScriptDefinition)
        and member.name == name
        and member.holder.parent == cls.node.child_by_field_name("body")
        and bool(child_of_type(member.holder, "static")) == is_static
    )
    return None if found and child_of_type(found.node, "get", "set") else found
