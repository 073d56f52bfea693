"""Java's scopes and imports."""

from tree_sitter import Node

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.calls import Calls, around, defined_by, is_field, mentions, only
from sscs_core.languages.exits import last_name
from sscs_core.languages.java.definition import TYPES
from sscs_core.languages.java.raises import type_name
from sscs_core.records import Kind
from sscs_core.syntax.nodes import child_of_type, parts

_NAMING = frozenset(
    {"variable_declarator", "formal_parameter", "catch_formal_parameter", "resource"}
    | {"enhanced_for_statement", "instanceof_expression", "enum_constant"}
)
_LISTING = frozenset({"inferred_parameters", "type_pattern", "record_pattern_component"})
_BODIES = frozenset({"class_body", "interface_body", "enum_body"})
_SCOPES = _BODIES | {
    "block",
    "constructor_body",
    "method_declaration",
    "constructor_declaration",
    "record_declaration",
    "lambda_expression",
    "for_statement",
    "enhanced_for_statement",
    "catch_clause",
    "try_with_resources_statement",
}


class JavaCalls(Calls):
    """Resolves `f()`, `this.f()`, `Type.f()`, `new Type()`, and `x.f()` by the declared type."""

    def callee(self, file: SourceFile, name: Node) -> Definition | None:
        """Find what an identifier calls."""
        called, call = name, name.parent
        if call and call.type == "generic_type":
            called, call = call, call.parent
        if call and call.type == "object_creation_expression" and is_field(call, "type", called):
            made = self._type(file, file.spelled(name), name)
            found = only(made.constructors) if made and made.constructors else made
        elif call and call.type == "method_invocation" and is_field(call, "name", name):
            found = self._invoked(file, call, file.spelled(name))
        else:
            return None
        if found is None:
            return None
        params, count = found.facts.params, len(parts(call.child_by_field_name("arguments")))
        is_variadic = bool(params and params[-1].variadic)
        return found if count == len(params) or (is_variadic and count >= len(params) - 1) else None

    def scope_of(self, path: list[Node]) -> Node | None:
        """Return the scope in which a variable is declared."""
        name, parent = path[:2]
        is_bound = name.type == "identifier" and (
            (parent.type in _NAMING and is_field(parent, "name", name))
            or parent.type in _LISTING
            or is_field(parent, "parameters", name)
        )
        return next((node for node in path if node.type in _SCOPES), None) if is_bound else None

    def _invoked(self, file: SourceFile, call: Node, name: str) -> Definition | None:
        receiver = call.child_by_field_name("object")
        if receiver and receiver.type != "this":
            is_simple = receiver.type == "identifier"
            return self._method(self._receiver(file, receiver) if is_simple else None, name)
        for body in (node for node in around(file, call) if node.type in _BODIES):
            holder = body.parent
            is_named = holder and holder.type in TYPES
            cls = (
                defined_by(file, holder.child_by_field_name("name"))
                if holder and is_named
                else None
            )
            # An inherited method would hide those of the classes further out.
            if cls is None or receiver or cls.bases or any(m.name == name for m in _methods(cls)):
                return self._method(cls, name)
        origin = only(i for i in _imports(file) if last_name(i) == name)
        return (
            self._method(self._in_project(file, origin.rpartition(".")[0]), name)
            if origin
            else None
        )

    def _receiver(self, file: SourceFile, receiver: Node) -> Definition | None:
        name = file.spelled(receiver)
        variables = self.binders(file, name, receiver)
        if not variables:
            return self._type(file, name, receiver)
        if len(variables) > 1:
            return None
        _, holder, statement, *_ = around(file, variables[0])
        if (
            statement.type == "local_variable_declaration"
            and holder.start_byte > receiver.start_byte
        ):
            return None
        kind = holder.child_by_field_name("type") or statement.child_by_field_name("type")
        if holder.child_by_field_name("dimensions"):
            return None
        return self._type(file, type_name(file, kind), receiver)

    def _method(self, cls: Definition | None, name: str) -> Definition | None:
        """Find a method that has no overload in its class or in the project's classes above."""
        found: list[Definition] = []
        family = [cls] if cls else []
        has_unknown_base = False
        for each in family:
            found += (method for method in _methods(each) if method.name == name)
            for base in each.bases:
                parent = self._type(each.file, base, each.node) if self.hop() else None
                family += [parent] if parent else []
                has_unknown_base |= parent is None
        if len({tuple((p.type, p.variadic) for p in each.facts.params) for each in found}) != 1:
            return None
        # A library's method that we override may well have overloads that we cannot see.
        is_doubtful = has_unknown_base and found[0].is_override and found[0].facts.params
        return None if is_doubtful else found[0]

    def _type(self, file: SourceFile, name: str, use: Node) -> Definition | None:
        if not name.isidentifier():
            return None
        path = around(file, use)
        named = [node for node in mentions(file, name) if node.parent]
        if any(node.parent and node.parent.type == "type_parameter" for node in named):
            return None
        local = (defined_by(file, n) for n in named if n.parent and n.parent.type in TYPES)
        if visible := [each for each in local if each and each.ancestors[0] in path]:
            return only(visible)
        imported = only(each for each in _imports(file) if last_name(each) == name)
        return self._in_project(file, imported or ".".join([*_package(file), name]))

    def _in_project(self, file: SourceFile, qualified: str) -> Definition | None:
        *package, name = qualified.split(".")
        own, folders = _package(file), self.project.folders_above(file)
        roots = folders[len(own) : len(own) + 1]
        # Maven and Gradle keep one package in `src/test/java` and `src/main/java`.
        roots += [r.parents[1] / "main" / r.name for r in roots if r.parent.name == "test"]
        places = [folder / f"{name}.java" for folder in folders[:1] if package == own]
        places += [root.joinpath(*package, f"{name}.java") for root in roots]
        other = next(filter(None, map(self.project.file, places)), None)
        if other is None or _package(other) != package:
            return None
        return only(d for d in other.definitions() if d.name == name and not d.owner)


def _methods(cls: Definition) -> list[Definition]:
    return [
        member for member in cls.members if member.kind == Kind.METHOD and member.owner == cls.name
    ]


def _package(file: SourceFile) -> list[str]:
    named = parts(child_of_type(file.source.root, "package_declaration"))
    return file.spelled(named[-1]).split(".") if named else []


def _imports(file: SourceFile) -> list[str]:
    statements = (node for node in file.source.root.children if node.type == "import_declaration")
    return [".".join(map(file.spelled, parts(statement))) for statement in statements]
