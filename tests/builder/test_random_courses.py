"""After any history, building a course gives what a clean checkout of it would."""

import os
import random
import sqlite3
from contextlib import closing, contextmanager

import pytest
from matrix import sample_cases
from support import PAUSE, Project, format_shell_call, git, snapshot_files

NAMES = "abcde"
# TFGUIDE_TEST_COURSES=50 makes it a long search.
SEEDS = range(int(os.environ.get("TFGUIDE_TEST_COURSES", 2)))

# Each adds to `n`. Some can be seen from Python, and some only from the kernel.
READS = [
    "n += int(open('data/number.txt').read())",
    f"n += len({format_shell_call('cat data/raw/*')})",
    "n += len(glob.glob('data/raw/*'))",
    "n += os.path.exists('data/flag')",
    "import _outer; n += _outer.n",
    "import _fetch; n += _fetch.load()",
    "n += int(os.environ.get('BONUS', 0))",
    "n += int(open('../far.txt').read())",
    "n += int(open('data/link.txt').read()) + int(open('linked/number.txt').read())",
    "import sqlite3; n += sqlite3.connect('data/rows.db').execute('select n from t').fetchone()[0]",
    f"n += {format_shell_call('git ls-files --cached --others snippets/_fetch.py')}"
    ".count('_fetch.py') > 0",
]
# Each would harm a file of the author's that no other lesson reads, and leaves `n` dependent on it.
CHANGES = [
    "import sqlite3; database = sqlite3.connect('own/NAME.db'); "
    "n += database.execute('update t set n = n + 1 returning n').fetchall()[0][0]; "
    "database.commit()",
    "n += int(open('own/NAME.link').read()); open('own/NAME.link', 'w').write('0')",
    "n += os.access('own/NAME.txt', os.X_OK); os.chmod('own/NAME.txt', 0o700)",
    f"n += int({format_shell_call('cat own/NAME.txt; rm own/NAME.txt')})",
    "os.rename('own/NAME.txt', 'own/NAME.moved'); n += int(open('own/NAME.moved').read())",
]
# Each leaves `n` in the file FILE.
WRITES = [
    "open('FILE', 'w').write(str(n))",
    "open('FILE', 'a').write(str(n))",
    "os.system(f'echo {n} > FILE')",
    "os.path.exists('FILE') or os.system(f'echo {n} > FILE.part; mv FILE.part FILE')",
    "os.path.exists('FILE') or open('FILE', 'w').write(str(n))",
]
FETCH = """
    import os
    def load():
        if not os.path.exists("fetched.txt"):
            open("fetched.txt", "w").write("5")
        return int(open("fetched.txt").read())
"""


class Author:
    """Edits a course at random, and remembers every file that is their own."""

    def __init__(self, course, seed):
        self.course, self.rng = course, random.Random(seed)
        self.files, self.writes, self.bonus = {}, {}, {}
        self.links, self.snapshots = {}, {}
        self.save(".gitignore", ".tfguide/\nsite/")
        self.save("../external/number.txt", self.draw_number())
        self.save_database("data/rows.db")
        self.write_link("data/link.txt", "number.txt"), self.write_link("linked", "../external")
        for name in NAMES:
            self.save_database(f"own/{name}.db")
            (
                self.save(f"own/{name}.txt", self.draw_number()),
                self.save(f"../{name}.txt", self.draw_number()),
            )
            self.write_link(f"own/{name}.link", f"../../{name}.txt")
        git(course.root, "init"), git(course.root, "commit", "--allow-empty", "-m", "Start")
        self.save("snippets/_fetch.py", FETCH)
        self.save("snippets/_outer.py", "from _inner import n")
        self.save("docs/index.md", "".join(f"{{{{ cell {name} }}}}\n\n" for name in NAMES))
        for path in ("data/number.txt", "data/raw/kept", "../far.txt"):
            self.save(path, self.draw_number())
        self.edit_helper()
        for name in NAMES:
            self.writes[name] = self.rng.choice([f"{name}.bin", f"out/{name}", f"docs/{name}.txt"])
            self.edit_snippet(name)

    def save(self, path, text):
        self.files[path] = self.course.write(path, text).read_bytes()
        self.snapshots |= snapshot_files(self.course.root, [path])

    def save_database(self, path):
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(f"create table t as select {self.draw_number()} as n")
            self.save(path, database.serialize())

    def write_link(self, path, target):
        self.links[path] = target
        (self.course.root / path).unlink(missing_ok=True)
        (self.course.root / path).symlink_to(target)

    def draw_number(self):
        return str(self.rng.randrange(1000))

    def edit_snippet(self, name=None):
        rng = self.rng
        name = name or rng.choice(NAMES)
        lines = [
            "import glob, os, time",
            "from tfguide import needs",
            f"SEED = {self.draw_number()}",
        ]
        lines += ["n = SEED", *rng.sample(READS, 3), rng.choice(CHANGES).replace("NAME", name)]
        for other in rng.sample(NAMES[: NAMES.index(name)], min(NAMES.index(name), 1)):
            if rng.random() < 0.7:
                read = rng.choice([format_shell_call("cat FILE"), "open('FILE').read()"])
                lines += [
                    f"needs('{other}')",
                    f"n += int({read})".replace("FILE", self.writes[other]),
                ]
        lines.append("os.makedirs('out', exist_ok=True)")
        for file in rng.sample(["scratch.bin", f"docs/{name}{self.draw_number()}.txt"], 1):
            lines.append(rng.choice(WRITES).replace("FILE", file))
            lines.append(f"print(open('{file}').read())")
        lines += [rng.choice(WRITES).replace("FILE", self.writes[name]), "time.sleep(0.03)"]
        self.save(f"snippets/{name}.py", "\n".join([*lines, "print(n)\n"]))

    def edit_helper(self):
        self.save("snippets/_inner.py", f"n = {self.draw_number()}")

    def edit_data(self):
        paths = ["data/number.txt", "data/raw/kept", "../far.txt", "fetched.txt"]
        paths += ["../external/number.txt", f"own/{self.rng.choice(NAMES)}.txt"]
        self.save(self.rng.choice(paths), "1" + self.draw_number())

    def edit_database(self):
        self.save_database("data/rows.db")

    def retarget_link(self):
        self.write_link(
            "data/link.txt", self.rng.choice(["number.txt", "raw/kept", "../../far.txt"])
        )

    def run_git_during_a_run(self):
        """Every file of the author's must be there to commit, and none of the run's."""
        self.edit_snippet()
        with self.pause_build():
            git(self.course.root, "add", *(it for it in self.files if not it.startswith("../")))
            git(self.course.root, "commit", "--allow-empty", "-m", "More")
            for path in (it for it in self.files if it.endswith(".txt") and it.startswith("own/")):
                assert git(self.course.root, "show", f"HEAD:{path}").encode() == self.files[path]

    def save_during_a_run(self):
        with self.pause_build():
            self.rng.choice([self.edit_data, self.edit_helper, self.edit_database])()
            self.toggle_data()

    @contextmanager
    def pause_build(self):
        """The build must end with every record fresh, whatever is saved meanwhile."""
        path = f"snippets/{self.rng.choice(NAMES)}.py"
        self.save(path, self.files[path] + f"{PAUSE}\n".encode())
        with self.course.pause_at_gate("build"):
            yield
        assert self.course.get_statuses() == dict.fromkeys(NAMES, "fresh")

    def toggle_data(self):
        path = self.rng.choice(["data/flag", "data/raw/extra"])
        if self.files.pop(path, None):
            (self.course.root / path).unlink()
            del self.snapshots[path]
        else:
            self.save(path, self.draw_number())

    def set_variable(self):
        self.bonus = self.rng.choice([{}, {"BONUS": self.draw_number()}])

    def delete_an_output(self):
        (self.course.root / self.writes[self.rng.choice(NAMES)]).unlink(missing_ok=True)

    def run_with_parameter(self):
        self.course.tfguide("run", self.rng.choice(NAMES), "--set", "SEED=1")

    def sweep_seeds(self):
        self.course.run("pytest", "--seeds", "2", f"snippets/{self.rng.choice(NAMES)}.py")

    def fail_and_undo(self):
        path = f"snippets/{self.rng.choice(NAMES)}.py"
        self.course.write(path, self.files[path].replace(b"n = SEED", b"n = 0") + b"1 / 0")
        self.course.build(status=1)
        self.course.write(path, self.files[path])

    def kill_a_build(self):
        self.edit_snippet()
        scope = self.rng.choice(["all", "main"])
        self.course.kill_at(self.rng.randrange(50), scope, "record", "--force")

    def perform_random_action(self):
        actions = [self.edit_snippet, self.edit_helper, self.edit_data, self.toggle_data]
        actions += [
            self.set_variable,
            self.delete_an_output,
            self.run_with_parameter,
            self.sweep_seeds,
        ]
        actions += [self.fail_and_undo, self.kill_a_build, self.edit_snippet, self.kill_a_build]
        actions += [self.edit_database, self.retarget_link, self.run_git_during_a_run]
        actions += [self.save_during_a_run] * 2
        action = self.rng.choice(actions)
        print(action.__name__)
        action()


@pytest.mark.parametrize("seed", sample_cases(SEEDS))
def test_the_incremental_build_equals_a_clean_one(course, start_method, tmp_path, seed):
    author = Author(course, f"{seed}{course.is_traced}")
    for step in range(6):
        course.build(env=author.bonus)
        clean = Project.create_minimal(tmp_path / f"clean{step}")
        for path, content in author.files.items():
            if not path.startswith("../"):
                clean.write(path, content)
        for path, target in author.links.items():
            (clean.root / path).symlink_to(target)
        git(clean.root, "init"), git(clean.root, "commit", "--allow-empty", "-m", "Start")
        assert snapshot_files(course.root, author.snapshots) == author.snapshots
        clean.build(env=course.env | author.bonus)
        assert course.read_tree() == clean.read_tree()
        assert course.read_tree("docs") == clean.read_tree("docs")
        assert course.get_statuses(env=author.bonus) == dict.fromkeys(NAMES, "fresh")
        for _ in range(3):
            author.perform_random_action()
