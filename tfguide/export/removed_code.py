"""Determine whether a lesson's published code runs without its removed cells.

Only execution could prove that, so this is a conservative static analysis of names.
"""

import ast
import builtins
import re
from collections.abc import Iterator

from tfguide.model.snippet import parse_python
from tfguide.project.parsers.notebook import parse_ipython, strip_matplotlib_magic
from tfguide.render.context import Lesson, SiteContext
from tfguide.util.modules import get_top_package

_READ_ONLY_FUNCTIONS = {"print", "display", "claim", "publish", "len", "sum", "min", "max", "round"}
_GLOBAL_STATE_NAMES = {"*", "os", "sys"}


def explain_missing_download(
    lesson: Lesson, dependencies: list[Lesson], context: SiteContext
) -> str | None:
    """Return why `lesson` cannot be exported, or None. A download also contains the code of the
    lessons that `lesson` needs or imports."""
    records = [member.record for member in (lesson, *dependencies) if member.record]
    input_paths = {path for record in records for path in record.inputs}
    names = {name for path in input_paths for name in context.aliases.get(path, ())}
    others = {*dependencies, *(context.lessons[name] for name in names & context.lessons.keys())}
    if paths := [it.snippet.path for it in others - {lesson} if it.snippet.has_removed_code]:
        return f"it would contain the removed code of {min(paths)}"
    if lesson.snippet.has_removed_code and _may_depend_on_removed_code(lesson):
        return "its published code may depend on removed code"
    return None


def _may_depend_on_removed_code(lesson: Lesson) -> bool:
    references: dict[str, set[str]] = {}  # the names that each function, or its container, uses
    tainted: set[str] = set()  # the names that removed code may have bound or mutated
    libraries: set[str] = set()
    has_unknown_effects = False
    wrote_files = bool(lesson.record and lesson.record.outputs)
    for cell in lesson.snippet.cells:
        if cell.is_skipped or not cell.code.strip():
            continue
        tree = parse_ipython(cell.code)
        is_plain = lesson.snippet.language == "python" and _is_plain_python(cell.code)
        if not cell.shows_code:
            modified = _expand_references(set(_list_modified_names(tree)), references)
            unshadowed_builtins = set(dir(builtins)).difference(*map(_get_bound_names, tree.body))
            tainted |= modified - libraries - unshadowed_builtins
            may_write = wrote_files and any(map(_is_mutating_call, ast.walk(tree)))
            if not is_plain or modified & _GLOBAL_STATE_NAMES or may_write:
                has_unknown_effects = True
            continue
        if has_unknown_effects or (not is_plain and tainted & {*re.findall(r"\w+", cell.code)}):
            return True
        for statement in tree.body:
            used = _collect_names(statement, ast.Load)
            if tainted and tainted & _expand_references(used, references):
                return True
            if _defines_function(statement) or not used.isdisjoint(references):
                references |= dict.fromkeys(_get_bound_names(statement), used)
            tainted -= _get_bound_names(statement)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                libraries |= _get_bound_names(statement)
    return False


def _defines_function(statement: ast.stmt) -> bool:
    function_types = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    return any(isinstance(node, function_types) for node in ast.walk(statement))


def _expand_references(names: set[str], references: dict[str, set[str]]) -> set[str]:
    reachable, queue = set(names), list(names)
    for name in queue:  # the queue grows during iteration
        queue += references.get(name, set()) - reachable
        reachable |= references.get(name, set())
    return reachable


def _is_plain_python(code: str) -> bool:
    try:
        parse_python(strip_matplotlib_magic(code))
    except (SyntaxError, ValueError):
        return False
    return True


def _is_mutating_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) not in _READ_ONLY_FUNCTIONS


def _list_modified_names(tree: ast.AST) -> Iterator[str]:
    """Yield the names that `tree` binds, and the names of the objects that it may mutate."""
    for node in ast.iter_child_nodes(tree):
        yield from _get_bound_names(node)
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                continue
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                yield from _collect_names(node.value, ast.Load)
            case ast.Call(func=function, args=arguments) if _is_mutating_call(node):
                yield from _collect_names(function, ast.Load)
                yield from (argument.id for argument in arguments if isinstance(argument, ast.Name))
        yield from _list_modified_names(node)


def _get_bound_names(node: ast.AST) -> set[str]:
    """Return the names that the statement `node` rebinds unconditionally."""
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or get_top_package(alias.name) for alias in aliases}
        case ast.Assign():
            return _collect_names(node, ast.Store)
    return set()


def _collect_names(tree: ast.AST, context_type: type[ast.expr_context]) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, context_type):
            names.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
    return names
