"""`tfguide exercise`: list exercises, grade answers, or print a hint or solution."""

from concurrent.futures import CancelledError
from pathlib import Path

from tfguide.build.builder import Builder
from tfguide.cli import display
from tfguide.cli.file_watcher import FileWatcher
from tfguide.cli.run import ConsoleReporter
from tfguide.exercises import progress
from tfguide.exercises.checking import wrap_text
from tfguide.exercises.discovery import Exercise, find_exercises
from tfguide.exercises.grading import Grade, grade_answers
from tfguide.model.snippet import Cell
from tfguide.project.course import Course, normalize_name
from tfguide.util.errors import CourseError, SourceLocation, create_error, describe_unknown
from tfguide.util.terminal import BOLD, GREEN, RED, print_line, print_warning


def run_exercise_command(course: Course, name: str | None, mode: str | None) -> int:
    """`mode` is "hint", "solution", "all", "watch" or None."""
    by_name = find_exercises(course)
    exercises = list(by_name.values())
    if not exercises:
        check_path = f"{course.exercises}/checks/NAME.py"
        raise create_error(f"this course has no exercises: there is no {check_path}")
    match mode, name and _select_exercise(by_name, name):
        case "all", None:
            return _check_exercises(course, exercises)
        case "all", _:
            raise create_error("--all checks every exercise, so it takes no name")
        case "watch", selected:
            return _watch_exercises(course, exercises, selected or None)
        case "hint", Exercise() as selected:
            if (hint := selected.read_hint()) is None:
                message = 'there is no hint: the check has no `HINT = "..."`'
                raise create_error(message, SourceLocation(selected.check_path))
            print_line(wrap_text(hint))
            if not selected.is_homework:
                print_line(f"\nStill stuck? tfguide exercise {selected.name} --solution")
        case "solution", Exercise() as selected:
            if (solution := selected.read_solution()) is None:
                message = f"{selected.name} is homework, so its solution is not published"
                raise create_error(f"{message}; see `homework` in pyproject.toml")
            print_line(solution)
        case None, Exercise() as selected:
            return _check_exercise(course, exercises, selected)
        case None, _:
            _list_exercises(course, exercises)
        case _:
            example = f"tfguide exercise {exercises[0].name} --{mode}"
            raise create_error(f"--{mode} requires a name, as in: {example}")
    return 0


def _select_exercise(by_name: dict[str, Exercise], name: str) -> Exercise:
    name = normalize_name(Path(name).name.removesuffix(".py"))  # the shell completes paths
    if name not in by_name:
        lesson_exercises = [each.name for each in by_name.values() if each.lesson == name]
        raise create_error(describe_unknown("exercise", name, lesson_exercises[:1] or by_name))
    return by_name[name]


def _list_exercises(course: Course, exercises: list[Exercise]) -> None:
    print_line(f"Edit {course.exercises}/NAME.py, then check it with `tfguide exercise NAME`.")
    print_line("`tfguide exercise --watch` checks each save, and moves on to the next exercise.\n")
    passed = list(filter(progress.is_passed, exercises))
    for each in exercises:
        if each in passed:
            print_line(f"{each.name}  passed", GREEN)
        elif progress.was_passed(each):
            print_line(f"{each.name}  changed since it passed", BOLD)
        else:
            print_line(each.name, BOLD)
        print_line(f"  {each.read_title()}")
    print_line(f"\n{len(passed)} of {len(exercises)} passed")


def _check_exercise(course: Course, exercises: list[Exercise], selected: Exercise) -> int:
    with Builder(course, print_warning) as builder:
        grade = _grade_with_output(builder, selected, opens_browser=True)
    _print_grade(selected, grade)
    if grade.passed:
        _suggest_next(exercises, selected)
    return int(not grade.passed)


def _check_exercises(course: Course, exercises: list[Exercise]) -> int:
    width = max(len(each.name) for each in exercises)
    failed = []
    with Builder(course, print_warning) as builder:
        for each, grade in zip(exercises, grade_answers(builder, exercises), strict=True):
            print_line(f"{each.name:{width}}  {grade.headline}", GREEN if grade.passed else RED)
            if not grade.passed:
                failed.append(each)
    print_line(f"\n{len(exercises) - len(failed)} of {len(exercises)} passed")
    if failed:
        print_line(f"To see what is wrong with the first: tfguide exercise {failed[0].name}")
    return int(bool(failed))


def _watch_exercises(course: Course, exercises: list[Exercise], selected: Exercise | None) -> int:
    """Saving another exercise's file switches to that exercise."""
    current = selected or _find_next_unpassed(exercises, exercises[-1])
    if current is None:
        print_line("Every exercise is passed.", GREEN)
    watcher = FileWatcher(course.root, (each.starter_path for each in exercises))
    with Builder(course, print_warning) as builder:
        while current:
            print_line(f"\n=== {current.name}: {current.read_title()}", BOLD)
            if _check_saved_answer(builder, current, watcher):
                current = _suggest_next(exercises, current)
                continue
            print_line(f"\nWaiting for you to save {current.starter_path}. Ctrl-C stops.")
            changed_paths = watcher.wait_for_changes()
            saved = [each for each in (current, *exercises) if each.starter_path in changed_paths]
            current = saved[0] if saved else current
    return 0


def _check_saved_answer(builder: Builder, exercise: Exercise, watcher: FileWatcher) -> bool:
    """Return whether `exercise` passed and none of its files changed during the run."""
    files = exercise.list_files()
    try:
        with watcher.cancel_on_change(files, builder.cancel):
            grade = _grade_with_output(builder, exercise, opens_browser=False)
    except CancelledError:  # a save cancelled the run
        return False
    except CourseError as error:  # a bug in the check; keep watching for its fix
        print_warning(str(error))
        return False
    if watcher.has_changes(files):
        return False
    _print_grade(exercise, grade)
    return grade.passed


def _grade_with_output(builder: Builder, exercise: Exercise, opens_browser: bool) -> Grade:
    reporter = ConsoleReporter([Cell("your output", "", SourceLocation(exercise.starter_path))])
    [grade] = grade_answers(builder, [exercise], reporter.handle_event)
    reporter.flush()
    display.show_figures(exercise.name, reporter.figures, opens_browser)
    if reporter.has_printed:
        print_line()
    return grade


def _print_grade(exercise: Exercise, grade: Grade) -> None:
    print_line(grade.headline, GREEN if grade.passed else RED)
    if not grade.passed:
        print_line(f"{grade.details}\n\nFor a hint: tfguide exercise {exercise.name} --hint")
    elif not exercise.is_homework:
        print_line(f"To compare with ours: tfguide exercise {exercise.name} --solution\n")


def _suggest_next(exercises: list[Exercise], completed: Exercise) -> Exercise | None:
    next_exercise = _find_next_unpassed(exercises, completed)
    if next_exercise is None:
        print_line("That was the course's last exercise: all have passed.")
        return None
    course, lesson = completed.course, next_exercise.lesson
    if lesson != completed.lesson and lesson in course.get_aliases(course.find_snippets()):
        print_line(f"Next, read the lesson {lesson}, and run it with: tfguide run {lesson}")
        print_line(f"Then open {next_exercise.starter_path}")
    else:
        print_line(f"Next, open {next_exercise.starter_path}")
    print_line(f"  {next_exercise.read_title()}")
    return next_exercise


def _find_next_unpassed(exercises: list[Exercise], after: Exercise) -> Exercise | None:
    """Search cyclically from `after`, so that skipped exercises are found too."""
    start = exercises.index(after) + 1
    rotated = exercises[start:] + exercises[:start]
    return next((each for each in rotated if not progress.is_passed(each)), None)
