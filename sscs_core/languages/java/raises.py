"""The exceptions that escape a Java method."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from sscs_core.languages.base import SourceFile
from sscs_core.languages.exits import Raises, last_name, lineage
from sscs_core.syntax.nodes import child_of_type, first_part, parts, unwrapped

# The platform's common exceptions under their parents, each without the suffix "Exception".
_FAMILIES = {
    "": "Runtime IO SQL Interrupted Timeout Execution Parse CloneNotSupported URISyntax"
    " ReflectiveOperation GeneralSecurity",
    "Runtime": "IllegalArgument IllegalState NullPointer IndexOutOfBounds Arithmetic ClassCast"
    " UnsupportedOperation NoSuchElement ConcurrentModification UncheckedIO Security DateTime"
    " ArrayStore NegativeArraySize EmptyStack MissingResource Completion RejectedExecution",
    "IllegalArgument": "NumberFormat PatternSyntax InvalidPath IllegalFormat UnsupportedCharset",
    "IllegalState": "Cancellation",
    "IndexOutOfBounds": "ArrayIndexOutOfBounds StringIndexOutOfBounds",
    "NoSuchElement": "InputMismatch",
    "DateTime": "DateTimeParse",
    "IO": "FileNotFound EOF Socket UnknownHost MalformedURL UnsupportedEncoding InterruptedIO Zip"
    " FileSystem ObjectStream Protocol ClosedChannel CharacterCoding Remote SSL UTFDataFormat",
    "FileSystem": "NoSuchFile AccessDenied FileAlreadyExists NotDirectory DirectoryNotEmpty",
    "Socket": "Connect Bind",
    "InterruptedIO": "SocketTimeout",
    "ObjectStream": "InvalidObject InvalidClass NotSerializable StreamCorrupted",
    "ReflectiveOperation": "ClassNotFound NoSuchMethod NoSuchField IllegalAccess Instantiation"
    " InvocationTarget",
    "GeneralSecurity": "NoSuchAlgorithm InvalidKey Signature Certificate KeyStore",
}
_PARENTS = {
    child + "Exception": parent + "Exception"
    for parent, children in _FAMILIES.items()
    for child in children.split()
} | {"Exception": "Throwable", "Error": "Throwable"}
_DECORATION = re.compile(r"<.*>|@[\w.]+(?:\(.*?\))?|\s")


def type_name(file: SourceFile, node: Node | None) -> str:
    """Spell a type without its annotations and type arguments."""
    return _DECORATION.sub("", file.spelled(node)) if node else ""


class JavaRaises(Raises):
    """Knows `catch` clauses, the `throws` clause and the platform's common hierarchy."""

    receivers = ("", "this")

    @cached_property
    def _declared(self) -> set[str]:
        return {type_name(self.file, t) for t in parts(child_of_type(self.function, "throws"))}

    def with_declared(self, thrown: set[str]) -> set[str]:
        """Add the `throws` clause, and drop what the compiler would not let escape."""
        declared = {last_name(name) for name in self._declared}
        # A rethrown `catch (Exception e)` passes on only what its `try` block could throw.
        covered = declared if "Throwable" in declared else declared | {"Exception", "Throwable"}
        return self._declared | {name for name in thrown if last_name(name) not in covered}

    def raised(self, statement: Node, path: list[Node]) -> Iterator[str]:
        """Name the types that a `throw` can throw."""
        clauses = [node for node in path if node.type == "catch_clause"]
        pending = parts(statement)
        followed = set()
        while pending:
            value = unwrapped(pending.pop())
            if value.type in ("object_creation_expression", "cast_expression"):
                yield type_name(self.file, value.child_by_field_name("type"))
            elif value.type == "ternary_expression":
                pending += parts(value)[1:]
            elif value.type == "method_invocation":
                yield from self.made_by(self.file.spelled(value).partition("(")[0])
            elif value.type == "identifier" and (name := self.file.spelled(value)) not in followed:
                followed.add(name)
                if clause := next((c for c in clauses if self._alias(c) == name), None):
                    yield from self._types(clause)
                    yield from self.caught[clause]
                elif declared := self._declaration(name, statement):
                    kind, initial = declared
                    if initial and (kind == "var" or initial.type == "object_creation_expression"):
                        pending.append(initial)
                    elif kind != "var":
                        yield kind

    def _declaration(self, name: str, before: Node) -> tuple[str, Node | None] | None:
        """Find the type and first value of a local variable or parameter."""
        parameters = parts(self.function.child_by_field_name("parameters"))
        for node in reversed(parameters + self.assignments):
            for variable in node.children_by_field_name("declarator") or [node]:
                named = variable.child_by_field_name("name")
                if (
                    named
                    and node.end_byte <= before.start_byte
                    and self.file.spelled(named) == name
                ):
                    kind = type_name(self.file, node.child_by_field_name("type"))
                    return kind, variable.child_by_field_name("value")
        return None

    def handlers(self, node: Node, inner: Node) -> list[Node]:
        """List the `catch` clauses that guard a block."""
        if node.type.startswith("try_") and inner.type in ("block", "resource_specification"):
            return [child for child in node.children if child.type == "catch_clause"]
        return []

    def catches(self, handler: Node, name: str) -> bool:
        """Tell whether a clause names this type or one of its known ancestors."""
        types = set(map(last_name, self._types(handler)))
        if last_name(name) in types:
            return True
        family = lineage(name, self._parents)
        if "Throwable" not in family:
            if family[-1].endswith("Error"):
                family += ["Error", "Throwable"]
            else:
                # With no `throws` clause, whatever is not caught by name must be unchecked.
                family += [
                    "Exception",
                    "Throwable",
                    *([] if self._declared else ["RuntimeException"]),
                ]
        return not types.isdisjoint(family)

    def _parents(self, name: str) -> list[str]:
        if name in _PARENTS:
            return [_PARENTS[name]]
        return [base for each in self.file.classes.get(name, ()) for base in each.bases[:1]]

    def _types(self, clause: Node) -> list[str]:
        listed = parts(child_of_type(first_part(clause), "catch_type"))
        return [type_name(self.file, each) for each in listed]

    def _alias(self, clause: Node) -> str | None:
        parameter = first_part(clause)
        name = parameter.child_by_field_name("name") if parameter else None
        return self.file.spelled(name) if name else None
