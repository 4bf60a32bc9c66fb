"""Check that a page's directives and inline values name what exists, without rendering it."""

import re
import warnings
from collections.abc import Mapping
from contextlib import chdir, suppress
from typing import Any

import pytest

from tfguide.build.scanner import Scanner
from tfguide.integrations.mkdocs.commands import load_config
from tfguide.integrations.mkdocs.parsing import load_page
from tfguide.model.record import Record
from tfguide.project.course import Course
from tfguide.render.blocks import render_lab
from tfguide.render.context import DirectiveError, Lesson, SnippetFailedError, create_site_context
from tfguide.render.directives import BRACES, BlockDirective, InlineValue, is_directive
from tfguide.render.page import Page
from tfguide.render.syntax.cursor import CellCursor
from tfguide.render.syntax.extension import register_placeholders
from tfguide.render.syntax.placeholders import Placeholders
from tfguide.render.syntax.processors import TreeHook
from tfguide.render.values import format_inline_value
from tfguide.util.errors import Diagnostic
from tfguide.util.terminal import print_warning

_TEMPLATE_PLUGINS = {"macros", "markdownextradata"}


class PageChecker:
    def __init__(self, course: Course, values_by_lesson: Mapping[str, dict[str, Any] | None]):
        """`values_by_lesson` has those of this session's runs, or None for a run that failed."""
        try:
            with warnings.catch_warnings(action="ignore"):
                self._config = load_config(course)
        except Exception as error:  # a job that only runs tests may lack the site's plugins
            pytest.skip(f"mkdocs.yml cannot be loaded: {error}")
        status = Scanner(course, print_warning).scan_course()
        self._context = create_site_context(status)
        self._names_without_values = set()
        for name, lesson in status.snippets.items():
            fresh_entry = None if lesson.stale_reasons else lesson.entry
            values = values_by_lesson.get(name, fresh_entry and fresh_entry.citable_record.values)
            if values is None:
                self._names_without_values.add(name)
            if lesson.snippet:
                record = Record(lesson.path, values=values or {})
                self._context.lessons[name] = Lesson(lesson.snippet, record)

    def check_page(self, path: str) -> list[Diagnostic]:
        """`path` is relative to the docs directory."""
        context = self._context
        context.diagnostics = []
        with chdir(context.course.root), warnings.catch_warnings(action="ignore"):
            converter, page, text = load_page(path, context, self._config)
            placeholders = register_placeholders(converter, page)
            hook = TreeHook(lambda root: placeholders.resolve_tokens(root, lambda _: None))
            converter.treeprocessors.register(hook, "tfguide_containers", 6.5)
            converter.convert(page.prepare_markdown(text))
        self._check_placeholders(page, placeholders)
        return context.diagnostics

    def _check_placeholders(self, page: Page, placeholders: Placeholders) -> None:
        cursor = CellCursor(page)
        is_template = not (page.is_notebook or _TEMPLATE_PLUGINS.isdisjoint(self._config.plugins))
        for placeholder in (it for it in placeholders.all if it.container != "code"):
            in_maths = placeholder.is_maths or placeholder.container == "arithmatex"
            for braces in re.finditer(BRACES, placeholder.source):
                if is_template and not is_directive(braces[0], page.context.aliases):
                    continue
                try:
                    with suppress(SnippetFailedError):  # that lesson's own test reports it
                        self._check_directive(page, cursor, braces[0], in_maths)
                except DirectiveError as error:
                    index = placeholders.count_before(braces[0], placeholder.start + braces.start())
                    page.report_error(str(error), braces[0], index)

    def _check_directive(self, page: Page, cursor: CellCursor, source: str, in_maths: bool) -> None:
        directive = page.directive_parser.parse(source, in_maths)
        if isinstance(directive, InlineValue):
            lesson = page.get_lesson(directive.snippet)
            if lesson.snippet.name not in self._names_without_values:
                format_inline_value(lesson, directive, cursor.last_cell.get(lesson))
            elif directive.cell:
                lesson.get_cell_index(directive.cell)
        elif directive:
            cursor.advance_past(directive)
            if isinstance(directive, BlockDirective) and directive.kind == "lab":
                render_lab(page, directive.snippet, directive.extra_lessons)
