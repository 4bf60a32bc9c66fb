"""Export a lesson's script as a ZIP archive, with the files that it depends on."""

import io
import posixpath
import shlex
import zipfile

from tfguide.export.bundle import DownloadBundle, list_output_directories
from tfguide.export.install import list_requirements, quote_requirements
from tfguide.render.context import Lesson
from tfguide.render.page import Page


def is_self_contained(bundle: DownloadBundle) -> bool:
    has_files = bundle.helpers or bundle.data or bundle.omitted_files
    return not (has_files or bundle.dependencies or bundle.library)


def create_script_archive(lesson: Lesson, bundle: DownloadBundle, page: Page) -> bytes:
    """The archive contains one directory with the same layout as the course."""
    path = lesson.snippet.path
    course, dependencies, tfguide = (
        list_requirements(page, bundle) if bundle.library else ([], [], [])
    )
    readme = f"{'Run' if tfguide else 'With tfguide installed, run'} this from here:\n\n"
    if requirements := [*course, *(dependencies if tfguide else ()), *tfguide]:
        readme += f"    python -m pip install {quote_requirements(requirements)}\n"
    readme += f"    python {shlex.quote(path)}\n"
    if bundle.omitted_files:
        readme += f"\n{bundle.describe_omitted_files(page.links.repo_url)}\n"
    texts = bundle.create_course_files(page.context.course)
    texts |= {path: lesson.snippet.source, "README.txt": readme}
    files = {name: text.encode() for name, text in texts.items()} | bundle.data
    for member in (lesson, *bundle.dependencies):
        for directory in list_output_directories(member.checked):
            if directory and not directory.startswith(".."):
                files[f"{directory}/"] = b""
    archive_root = posixpath.basename(path).removesuffix(".py")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(f"{archive_root}/{name}")  # no timestamp: builds must match
            entry.external_attr = (0o40755 if entry.is_dir() else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
