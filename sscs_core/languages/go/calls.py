"""Go's scopes and packages."""

import re
from pathlib import Path

from tree_sitter import Node

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.calls import Calls, defined_by, is_field, mentions, only
from sscs_core.syntax.nodes import child_of_type, first_part, parts, unwrapped

_BINDING_FIELDS = {
    "parameter_declaration": "name",
    "variadic_parameter_declaration": "name",
    "type_parameter_declaration": "name",
    "var_spec": "name",
    "const_spec": "name",
    "type_spec": "name",
    "type_alias": "name",
    "short_var_declaration": "left",
    "range_clause": "left",
    "receive_statement": "left",
    "type_switch_statement": "alias",
}
_SCOPES = ("block", "function_declaration", "method_declaration", "func_literal", "function_type")
_MODULE = re.compile(rb'^module\s+"?([^\s"]+)', re.MULTILINE)


def _package(file: SourceFile) -> str:
    name = first_part(child_of_type(file.source.root, "package_clause"))
    return file.spelled(name) if name else ""


class GoCalls(Calls):
    """Resolves `f()`, `pkg.F()`, and `x.f()` where `x` is a receiver or parameter."""

    def callee(self, file: SourceFile, name: Node) -> Definition | None:
        """Find what an identifier calls."""
        called, call, operand = name, name.parent, None
        if call and call.type == "selector_expression" and is_field(call, "field", name):
            operand = call.child_by_field_name("operand")
            called, call = call, call.parent
        if not (call and call.type == "call_expression" and is_field(call, "function", called)):
            return None
        wanted = file.spelled(name)
        if operand is None:
            return None if self.binders(file, wanted, name) else self._here(file, "", wanted)
        if operand.type != "identifier":
            return None
        variables = self.binders(file, file.spelled(operand), name)
        if not variables:
            return self._imported(file, file.spelled(operand), "", wanted)
        declaration = variables[0].parent if len(variables) == 1 else None
        if declaration is None or declaration.type != "parameter_declaration":
            return None
        kind = unwrapped(parts(declaration)[-1], ("pointer_type", "generic_type"))
        package, _, owner = file.spelled(kind).rpartition(".")
        if package:
            return self._imported(file, package, owner, wanted)
        return None if self.binders(file, owner, name) else self._here(file, owner, wanted)

    def scope_of(self, path: list[Node]) -> Node | None:
        """Return the block or function in which a local name is bound."""
        index = 2 if path[1].type == "expression_list" else 1
        field = _BINDING_FIELDS.get(path[index].type)
        if not (field and is_field(path[index], field, path[index - 1])):
            return None
        return next((node for node in path[index:] if node.type in _SCOPES), None)

    def _here(self, file: SourceFile, owner: str, name: str) -> Definition | None:
        found = _declared(file, owner, name)
        for folder in [] if found else self.project.folders_above(file)[:1]:
            others = self._in_folder(folder, owner, name, file.path.name.endswith("_test.go"))
            found = [each for each in others if _package(each.file) == _package(file)]
        return only(found)

    def _imported(self, file: SourceFile, alias: str, owner: str, name: str) -> Definition | None:
        for root in self.project.folders_above(file):
            if module := _MODULE.search(self.project.data(root / "go.mod")):
                break
        else:
            return None
        found = []
        for spec in file.captures("imports", file.source.root).get("import", []):
            *renamed, path = (file.spelled(part).strip('"`') for part in parts(spec))
            inside = f"{path}/".removeprefix(f"{module.group(1).decode(errors='replace')}/")
            if inside != f"{path}/" and renamed in ([], [alias]):
                others = self._in_folder(root / inside, owner, name, with_tests=False)
                found += [each for each in others if renamed or _package(each.file) == alias]
        return only(found)

    def _in_folder(self, folder: Path, owner: str, name: str, with_tests: bool) -> list[Definition]:
        paths = (p for p in folder.glob("*.go") if with_tests or not p.name.endswith("_test.go"))
        files = (self.project.file(p) for p in paths if name.encode() in self.project.data(p))
        return [each for file in files if file for each in _declared(file, owner, name)]


def _declared(file: SourceFile, owner: str, name: str) -> list[Definition]:
    found = (defined_by(file, node) for node in mentions(file, name))
    return [each for each in found if each and each.owner == owner and not each.is_nested]
