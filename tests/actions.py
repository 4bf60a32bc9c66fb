"""Enough of GitHub Actions to run our workflows against a local repository.

Every `run` is run, bar the installs, which choose one of two ready environments. Each action has a
stand-in that does what its manual says of the inputs that we give it.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

import yaml
from support import Project, create_environment, git


@dataclass
class WorkflowRun:
    failed: list = field(default_factory=list)
    """The names of the jobs."""
    log: str = ""
    summary: str = ""
    artifacts: dict = field(default_factory=dict)


class GitHub:
    def __init__(self, course, with_tensorflow, without_tensorflow):
        """Pushes the course to a new repository beside it."""
        self.course, self.directory = course, course.root.parent
        self.with_tensorflow, self.without_tensorflow = with_tensorflow, without_tensorflow
        self.remote = self.directory / "remote.git"
        self.pages = Project(self.directory / "pages")
        self.address = "https://owner.github.io/course"
        self.variables = {}
        self.upgrade = lambda: None
        git(self.directory, "init", "--bare", "--initial-branch=main", self.remote)
        git(course.root, "init"), git(course.root, "remote", "add", "origin", self.remote)
        self.push("main")

    def push(self, branch):
        git(self.course.root, "add", "-A")
        git(self.course.root, "commit", "--allow-empty", "-m", "Work")
        git(self.course.root, "push", "origin", f"HEAD:refs/heads/{branch}")

    def run(self, name, branch="main", fails=()):
        file = f"{branch}:.github/workflows/{name}.yml"
        workflow = yaml.safe_load(git(self.remote, "show", file))
        run = WorkflowRun()
        context = {f"vars.{name}": value for name, value in self.variables.items()} | {
            "github.ref": f"refs/heads/{branch}",
            "github.base_ref": "" if branch == "main" else "main",
            "github.server_url": "https://github.com",
            "github.repository": "owner/course",
            "github.run_attempt": "1",
        }
        passed = set()
        for job_name, job in workflow["jobs"].items():
            needs = job.get("needs", [])
            is_ready = passed.issuperset([needs] if isinstance(needs, str) else needs)
            condition = job.get("if", "true")
            is_ready = is_ready or "!cancelled()" in condition
            if not (is_ready and _evaluate_expression(condition, context)):
                continue
            shards = job.get("strategy", {}).get("matrix", {}).get("shard")
            shards = _evaluate_expression(shards, context) if shards else [None]
            for shard in shards:
                matrix = {"matrix.shard": shard, "strategy.job-total": len(shards)}
                machine = _Machine(self, run, branch, context | matrix)
                if not machine.run_job(workflow, job):
                    run.failed.append(job_name)
                for key, text in job.get("outputs", {}).items():
                    context[f"needs.{job_name}.outputs.{key}"] = machine.expand_text(text)
            passed |= {job_name} - {*run.failed}
        assert run.failed == list(fails), run.log
        return run


class _Machine:
    """A new one for each job."""

    def __init__(self, github, run, branch, context):
        self.github, self.run, self.branch = github, run, branch
        self.temp = Path(tempfile.mkdtemp(dir=github.directory))
        self.root = Path(tempfile.mkdtemp(dir=github.directory))
        self.context = context | {"runner.temp": str(self.temp)}
        self.tools = []

    def expand_text(self, text):
        return re.sub(
            r"\${{.*?}}", lambda found: str(_evaluate_expression(found[0], self.context)), str(text)
        )

    def run_job(self, workflow, job):
        env = self._expand_table(workflow.get("env", {}) | job.get("env", {}))
        self.context |= {f"env.{name}": value for name, value in env.items()}
        is_good = True
        for step in job["steps"]:
            condition = step.get("if", "true")
            if not (
                (is_good or "!cancelled()" in condition)
                and _evaluate_expression(condition, self.context)
            ):
                continue
            outputs = {}
            if "uses" in step:
                action = re.fullmatch(r"actions/(.+)@v\d+", step["uses"])[1].replace("-", "_")
                outputs = getattr(self, action)(self._expand_table(step.get("with", {}))) or {}
            elif "pip install" in step["run"]:
                self._mock_install(step["run"])
            else:
                variables = env | self._expand_table(step.get("env", {}))
                is_good &= self._run_script(step["run"], variables, outputs)
            self.context |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}
        return is_good

    def _expand_table(self, table):
        return {name: self.expand_text(text) for name, text in table.items()}

    def _mock_install(self, command):
        if "install --upgrade" in command and "tfguide" not in command:
            self.github.upgrade()
        elif "tfguide[" in command:
            self.tools = [str(self.github.with_tensorflow)]
        else:
            self.tools = [str(self.github.without_tensorflow)]

    def _run_script(self, script, env, outputs):
        output, summary = (Project(self.temp).write(name, "") for name in ("output", "summary"))
        env = create_environment(
            **env,
            GITHUB_ACTIONS="true",
            GITHUB_OUTPUT=str(output),
            GITHUB_STEP_SUMMARY=str(summary),
            GITHUB_SHA=git(self.github.remote, "rev-parse", self.branch).strip(),
            RUNNER_TEMP=str(self.temp),
        )
        env["PATH"] = os.pathsep.join([*self.tools, env["PATH"]])
        command = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)
        self.run.log += f"$ {script}\n{done.stdout}{done.stderr}"
        self.run.summary += summary.read_text("utf-8")
        outputs.update(line.split("=", 1) for line in output.read_text().splitlines())
        return done.returncode == 0

    def checkout(self, inputs):
        depth = [] if inputs.get("fetch-depth") == "0" else ["--depth=1"]
        git(self.root, "clone", *depth, "--branch", self.branch, self.github.remote.as_uri(), ".")
        if inputs.get("persist-credentials") == "False":
            git(self.root, "remote", "set-url", "origin", self.temp / "no-credentials")

    def setup_python(self, inputs):
        pass

    def configure_pages(self, inputs):
        return {"base_url": self.github.address}

    def upload_artifact(self, inputs):
        assert inputs["name"] not in self.run.artifacts
        path = self.root / inputs["path"]
        files = (
            Project(path).read_tree(".") if not path.is_file() else {path.name: path.read_bytes()}
        )
        if inputs.get("include-hidden-files") != "True":
            files = {name: it for name, it in files.items() if "/." not in f"/{name}"}
        self.run.artifacts[inputs["name"]] = files

    upload_pages_artifact = upload_artifact

    def download_artifact(self, inputs):
        assert inputs["merge-multiple"] == "True"
        for name in self.run.artifacts:
            if fnmatch(name, inputs["pattern"]):
                self._unpack_artifact(name, Project(self.root / inputs["path"]))

    def deploy_pages(self, inputs):
        shutil.rmtree(self.github.pages.root, ignore_errors=True)
        self._unpack_artifact(inputs["artifact_name"], self.github.pages)

    def _unpack_artifact(self, artifact, project):
        for name, content in self.run.artifacts[artifact].items():
            project.write(name, content)


def _evaluate_expression(expression, context):
    """GitHub's `&&` and `||` give one of their operands, as Python's `and` and `or` do."""
    words = {"&&": " and ", "||": " or ", "!cancelled()": "True", "true": "True"}

    def translate_token(token):
        if token[0].startswith("'"):
            return token[0]
        return words.get(token[0]) or repr(context.get(token[0], ""))

    text = expression.removeprefix("${{").removesuffix("}}")
    code = re.sub(r"'.*?'|&&|\|\||!cancelled\(\)|true|\w+(?:\.[\w-]+)+", translate_token, text)
    return eval(code.strip(), {"fromJSON": json.loads})
