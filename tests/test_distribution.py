"""The package as a user gets it, and the path from recording here to publishing there."""

import shutil
import zipfile
from importlib.metadata import distribution
from urllib.parse import urldefrag, urljoin
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY, Project, git, make_environment, parse_runs, serve_directory


def test_the_wheel_installs_only_tfguide(wheel):
    tops = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert tops == {"tfguide", f"tfguide-{distribution('tfguide').version}.dist-info"}


def test_an_install_from_git_writes_courses_that_install_the_same_commit(tmp_path):
    clone = tmp_path / "clone"
    ignored = shutil.ignore_patterns(".[!dg]*", ".git", "node_modules")  # keeps .devcontainer
    shutil.copytree(REPOSITORY, clone, ignore=ignored)
    git(clone, "init"), git(clone, "add", "."), git(clone, "commit", "-m", "All")
    tools = make_environment(tmp_path / "env", f"git+{clone.as_uri()}")
    outside = Project(tmp_path)
    outside.run(tools / "tfguide", "new", "mine")
    commit = git(clone, "rev-parse", "HEAD").strip()
    expected = f"tfguide[lessons] @ git+{clone.as_uri()}@{commit}"
    assert expected in outside.read("mine/requirements.txt")
    assert outside.read("mine/snippets/mnist.py") == outside.read("clone/snippets/mnist.py")


def test_a_clone_with_autocrlf_has_the_bytes_that_were_recorded(full, tmp_path):
    Project(tmp_path).run(full / "tfguide", "new", "mine", "--blank")
    course = Project(tmp_path / "mine")
    course.write("unix.csv", b"1\n2\n"), course.write("windows.csv", b"1\r\n2\r\n")
    course.write_snippet("first", "print(open('unix.csv').read(), open('windows.csv').read())")
    course.write_page("{{ cell first }}")
    course.update_records()
    autocrlf = ["-c", "core.autocrlf=true"]
    git(course.root, "init"), git(course.root, *autocrlf, "add", ".")
    git(course.root, "commit", "-m", "All"), git(tmp_path, "clone", *autocrlf, "mine", "clone")
    shutil.copytree(course.root / ".tfguide/records", tmp_path / "clone/.tfguide/records")
    assert "Built site" in Project(tmp_path / "clone").tfguide("build", "--frozen")


def test_new_overwrites_nothing(full, tmp_path):
    outside = Project(tmp_path)
    outside.write("mine/mkdocs.yml", "my own")
    for options in ([], ["--blank"]):
        output = outside.run(full / "tfguide", "new", "mine", *options, status=1)
        assert "mine/mkdocs.yml: already exists" in output
    assert outside.read_tree("mine") == {"mkdocs.yml": b"my own"}


@pytest.mark.matrix
def test_record_in_shards_then_publish_elsewhere_without_tensorflow(
    full, publisher, course_site, tmp_path
):
    first, second, elsewhere = (Project(tmp_path / name) for name in ("one", "two", "a third é"))
    for project in (first, second, elsewhere):
        Project(tmp_path).run(full / "tfguide", "new", project.root)
    assert "it has no record" in elsewhere.run(publisher / "tfguide", "build", "--frozen", status=1)
    output = elsewhere.run(publisher / "tfguide", "run", "tensors", status=1)
    assert 'Install it with: python -m pip install "tensorflow>=2.20,<3" "numpy<2.6"' in output

    records, quick = ".tfguide/records", {"tensors", "weighted_sum", "click_linear", "cubic"}
    less_quick = shutil.ignore_patterns(*(f"{name}.json" for name in quick))
    for project in (first, second):  # the others take minutes, so they come ready recorded
        shutil.copytree(
            course_site.project.root / records, project.root / records, ignore=less_quick
        )
    shards = [
        parse_runs(project.run(full / "tfguide", "record", "--shard", f"{number}/2"))
        for number, project in enumerate((first, second), 1)
    ]
    assert all(shards) and sorted([*shards[0], *shards[1]]) == sorted(quick)
    for source, target in ((second, first), (first, elsewhere)):
        shutil.copytree(source.root / records, target.root / records, dirs_exist_ok=True)

    with serve_directory(elsewhere.root / "site") as url:
        first.env = elsewhere.env = {"SITE_URL": url}
        assert parse_runs(first.run(full / "tfguide", "build")) == set()
        output = elsewhere.run(publisher / "tfguide", "build", "--frozen")
        assert output.count("Recorded on") == 1 and "tensorflow 2." in output
        assert elsewhere.read_tree() == first.read_tree()
        reached = crawl_site(url)
    assert sum(address.endswith(".ipynb") for address in reached) >= 8
    assert sum(address.endswith(".json") for address in reached) > 14

    assert " passed" in first.run(full / "python", "-m", "pytest", "snippets/weighted_sum.py")
    elsewhere.write("matplotlibrc", "font.size: 20")  # TensorFlow's import reads it
    elsewhere.write("snippets/cubic.py", elsewhere.read("snippets/cubic.py") + "open('ran', 'w')")
    output = elsewhere.run(publisher / "tfguide", "build", "--frozen", status=1)
    assert "snippets/cubic.py changed" in output and "matplotlibrc was added" in output
    assert not (elsewhere.root / "ran").exists()


def crawl_site(home):
    """Fetch everything on this server that the site refers to. A broken link raises."""
    queue = [home]
    for address in queue:
        with urlopen(address) as response:
            if response.headers.get_content_type() != "text/html":
                continue
            page = BeautifulSoup(response.read(), "html.parser")
        links = [tag.get("href") or tag["src"] for tag in page.select("[href], [src]")]
        for tag in page.select("[data-figure], [data-values]"):
            links.append(
                f"{home}assets/tfguide/data/{tag.get('data-figure') or tag['data-values']}.json"
            )
        links += [f"{home}labs/{tag['data-lab']}.js" for tag in page.select("[data-lab]")]
        for link in {urldefrag(urljoin(address, link)).url for link in links}:
            if link.startswith(urljoin(home, "/")) and link not in queue:
                queue.append(link)
    return queue
