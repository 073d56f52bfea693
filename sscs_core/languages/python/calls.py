"""Python's scopes and imports."""

import re
from pathlib import Path

from tree_sitter import Node

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.calls import Calls, around, defined_by, is_field, only
from sscs_core.languages.exits import last_name
from sscs_core.records import Kind
from sscs_core.syntax.nodes import first_part, parts

Target = Definition | SourceFile | None

_SCOPES = ("function_definition", "class_definition", "lambda", "module")
_UNPACKING = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list"}
    | {"dictionary_splat_pattern", "parenthesized_expression", "expression_list", "list_splat"}
)
_BINDING_FIELDS = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "default_parameter": "name",
    "typed_default_parameter": "name",
    "aliased_import": "alias",
}
_BINDING_PARENTS = frozenset(
    {"parameters", "lambda_parameters", "typed_parameter", "as_pattern_target"}
    | {"delete_statement", "splat_pattern"}
)
_STAR_IMPORT = re.compile(rb"import\s*\*")


class PythonCalls(Calls):
    """Resolves `f()`, `self.f()`, `Class.f()` and `module.f()`."""

    def callee(self, file: SourceFile, name: Node) -> Definition | None:
        """Find what an identifier calls."""
        called, call = name, name.parent
        if call and call.type == "attribute" and is_field(call, "attribute", name):
            called, call = call, call.parent
        if not (call and call.type == "call" and is_field(call, "function", called)):
            return None
        found = self._dotted(file, file.spelled(called), name)
        if not isinstance(found, Definition):
            return None
        # Calling a property calls whatever it returns.
        return None if any(d.endswith("property") for d in found.decorators) else found

    def scope_of(self, path: list[Node]) -> Node | None:
        """Return the scope in which an identifier is bound."""
        index = next(i for i, node in enumerate(path) if i and node.type not in _UNPACKING)
        child, parent = path[index - 1], path[index]
        if parent.type in ("global_statement", "nonlocal_statement"):
            return path[-1]
        if parent.type == "dotted_name":
            holder = path[index + 1]
            is_bound = parent.children[0] == child and (
                holder.type in ("case_pattern", "keyword_pattern")
                or (holder.type.startswith("import_") and is_field(holder, "name", parent))
            )
        elif parent.type in _SCOPES:
            is_bound = is_field(parent, "name", child)
        elif parent.type in _BINDING_FIELDS:
            is_bound = is_field(parent, _BINDING_FIELDS[parent.type], child)
        else:
            is_bound = parent.type in _BINDING_PARENTS or (
                parent.type == "as_pattern" and parent.children[-1] == child
            )
        return next((n for n in path[index + 1 :] if n.type in _SCOPES), None) if is_bound else None

    def sees(self, use: list[Node], scope: Node) -> bool:
        """Tell whether a scope is visible; a class's is hidden from its methods."""
        if scope.type == "class_definition":
            return scope == next((node for node in use if node.type in _SCOPES), None)
        return scope in use

    def _dotted(self, file: SourceFile, dotted: str, use: Node) -> Target:
        head, *rest = names = dotted.split(".")
        if not all(name.isidentifier() for name in names):
            return None
        binders = self.binders(file, head, use)
        if binders and all(around(file, b)[2].type == "import_statement" for b in binders):
            # `import a.b` and `import a.c` bind the same package.
            target: Target = self._module(file, head)
        else:
            target = self._value(file, only(binders))
        for name in rest:
            target = self._member(target, name)
        return target

    def _value(self, file: SourceFile, binder: Node | None) -> Target:
        if binder is None or _STAR_IMPORT.search(file.source.data, binder.end_byte):
            return None
        path = around(file, binder)
        if path[1].type in ("dotted_name", "aliased_import"):
            imported = file.spelled(path[1].child_by_field_name("name") or path[1])
            if path[2].type == "import_statement":
                return self._module(file, imported)
            origin = path[2].child_by_field_name("module_name")
            if origin is None:
                return None
            package = file.spelled(origin)
            module = self._module(file, package)
            if module and module.path != file.path:
                return self._member(module, imported)
            return self._module(file, f"{package}{'' if package[-1] == '.' else '.'}{imported}")
        is_first = path[1].type == "parameters" and first_part(path[1]) == binder
        method = defined_by(file, path[2].child_by_field_name("name")) if is_first else None
        if method and method.owner and "staticmethod" not in map(last_name, method.decorators):
            return method.parent
        return defined_by(file, binder)

    def _member(self, target: Target, name: str) -> Target:
        if target is None or not self.hop():
            return None
        if isinstance(target, SourceFile):
            if binders := self.binders(target, name, target.source.root):
                return self._value(target, only(binders))
            return self._module(target, f".{name}") if target.path.stem == "__init__" else None
        file = target.file
        assigned = rb"\.%s\s*(?::[^=\n]*)?=(?!=)" % re.escape(name.encode())
        if target.kind != Kind.CLASS or re.search(assigned, file.source.data):
            return None
        bound = self.binders(file, name, target.node)
        if own := [node for node in bound if self.scope_of(around(file, node)) == target.node]:
            return defined_by(file, only(own))
        if len(parts(target.node.child_by_field_name("superclasses"))) != 1 or not target.bases:
            return None
        return self._member(self._dotted(file, target.bases[0], target.ancestors[0]), name)

    def _module(self, file: SourceFile, dotted: str) -> SourceFile | None:
        folders = self.project.folders_above(file)
        name = dotted.lstrip(".")
        if dots := len(dotted) - len(name):
            folders = folders[dots - 1 : dots]
        elif folders:
            folders = [*folders, folders[-1] / "src"]
            folders = [f for f in dict.fromkeys(folders) if not (f / "__init__.py").exists()]
        return only(self._module_in(folder, name) for folder in folders)

    def _module_in(self, folder: Path, name: str) -> SourceFile | None:
        base = folder.joinpath(*name.split("."))
        package = self.project.file(base / "__init__.py")
        return package or (self.project.file(base.with_suffix(".py")) if name else None)
