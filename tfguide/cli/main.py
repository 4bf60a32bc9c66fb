"""The `tfguide` command. Each command imports what it needs, to keep startup fast."""

import argparse
import gc
import os
import sys
from pathlib import Path

from tfguide.project.shards import Shard
from tfguide.util.errors import CourseError


def main() -> None:
    gc.set_threshold(100_000)  # imports and syntax trees make many objects, and little garbage
    try:
        exit_status = _run_command(_create_parser())
    except CourseError as error:
        print(error, file=sys.stderr)
        exit_status = 1
    except KeyboardInterrupt:
        exit_status = 130
    except BrokenPipeError:
        os._exit(1)  # stdout was closed, as by `| head`
    except OSError as error:
        print(f"{error.filename or 'tfguide'}: {error.strerror or error}", file=sys.stderr)
        exit_status = 1
    gc.freeze()  # skips the final garbage collection
    sys.exit(exit_status)


def _run_command(parser: argparse.ArgumentParser) -> int:
    options = parser.parse_args()
    if options.version:
        from importlib.metadata import version

        print(f"tfguide {version('tfguide')}")
        return 0
    if options.command is None:
        parser.print_help()
        return 0
    if options.command == "new":
        from tfguide.cli.new import create_course

        return create_course(options.directory, options.blank)
    if options.command == "init":
        from tfguide.cli.init import initialize_site

        return initialize_site(Path.cwd())
    return _run_course_command(options)


def _run_course_command(options: argparse.Namespace) -> int:
    from tfguide.project.course import DEVICE_VARIABLE, Course
    from tfguide.util.interrupts import install_interrupt_handlers

    install_interrupt_handlers()
    if device := getattr(options, "device", None):
        os.environ[DEVICE_VARIABLE] = device  # `serve` reloads the course for each rebuild
    course = Course.find()
    match options.command:
        case "build" | "serve":
            from tfguide.cli import site

            if options.command == "serve":
                return site.serve_site(course, options.address)
            return site.build_site(course, options.frozen, options.builder)
        case "learn":
            from tfguide.cli.learn import serve_lessons

            return serve_lessons(course, options.address, not options.no_browser)
        case "record" | "status":
            from tfguide.cli import records

            if options.command == "status":
                return records.print_status(course)
            return records.update_records(course, options.names, options.force, options.shard)
        case "diff":
            from tfguide.cli.diff import print_diff

            return print_diff(
                course, options.old, options.format, options.frozen, options.exit_code
            )
        case "run":
            from tfguide.cli import run

            if options.name is None:
                return run.list_lessons(course)
            return run.run_lesson(course, options.name, options.set, options.watch)
        case _:
            from tfguide.cli.exercise import run_exercise_command

            return run_exercise_command(course, options.name, options.mode)


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tfguide",
        description="Run a course's snippets, check their claims, and build its site.",
        epilog="To start: tfguide new my-course && cd my-course && tfguide learn",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def add_command(name: str, summary: str, has_device: bool = True) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        if has_device:
            command.add_argument(
                "--device",
                choices=["auto", "cpu", "gpu"],
                help="where snippets run (default: the course's setting, else auto)",
            )
        return command

    new = add_command("new", "write a working copy of the course", has_device=False)
    new.add_argument("directory", type=Path, metavar="DIR", help="no file in it is overwritten")
    new.add_argument("--blank", action="store_true", help="write a one-lesson starter course")

    add_command("init", "add tfguide to the MkDocs site in this directory", has_device=False)

    learn = add_command("learn", "open the course with cells that you can edit and run")
    learn.add_argument("-a", dest="address", metavar="IP:PORT", help="default: 127.0.0.1:8800")
    learn.add_argument("--no-browser", action="store_true", help="only print the URL")

    run = add_command("run", "run one lesson: its output, figures and claims")
    run.add_argument("name", nargs="?", metavar="NAME", help="the lesson (default: list them)")
    run.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="PARAMETER=VALUE",
        help="override a parameter for this run",
    )
    run.add_argument("--watch", action="store_true", help="run it again on each save")

    exercise = add_command("exercise", "check your answer to an exercise", has_device=False)
    exercise.add_argument(
        "name", nargs="?", metavar="NAME", help="the exercise (default: list them)"
    )
    modes = exercise.add_mutually_exclusive_group()
    for mode, summary in {
        "hint": "show a hint",
        "solution": "show a solution",
        "all": "check every exercise",
        "watch": "check each save, and go on to the next exercise",
    }.items():
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=summary)

    build = add_command("build", "run what is stale, then build the site")
    build.add_argument("--frozen", action="store_true", help="run nothing; refuse a stale record")
    build.add_argument(
        "--with",
        dest="builder",
        choices=["mkdocs", "zensical"],
        default="mkdocs",
        help="the site builder (default: mkdocs)",
    )

    serve = add_command("serve", "preview the site, rebuilding on every save")
    serve.add_argument(
        "-a", "--dev-addr", dest="address", metavar="IP:PORT", help="default: 127.0.0.1:8000"
    )

    record = add_command("record", "refresh records without building")
    record.add_argument("names", nargs="*", metavar="NAME", help="the snippets (default: all)")
    record.add_argument("--force", action="store_true", help="run even those that are fresh")
    record.add_argument(
        "--shard", type=Shard.parse, default=Shard(), metavar="I/N", help="run shard I of N"
    )

    add_command("status", "list which records are stale, and why")

    diff = add_command("diff", "report what changed since earlier records, running nothing")
    diff.add_argument("old", metavar="OLD", help="a directory or git revision with records")
    diff.add_argument(
        "--format",
        choices=["text", "markdown", "html"],
        default="text",
        help="markdown suits a GitHub job's summary; html shows figures (default: text)",
    )
    diff.add_argument(
        "--exit-code", action="store_true", help="exit with 1 if anything but noise changed"
    )
    diff.add_argument("--frozen", action="store_true", help="check staleness like `build --frozen`")
    return parser
