"""Runs the jobs of a GitHub workflow or a GitLab pipeline, for the recipes of docs/ci.md.

Each job gets a fresh clone at the same path, and only artifacts pass from job to job. `origin` has
the branches main, change, and merged, which is what the services build by default.
"""
import os
import re
import shutil
import subprocess
from pathlib import Path

import yaml


def read_recipes(page):
    return [yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", page, re.S)]


class Service:
    def __init__(self, scratch, origin, compilers):
        self.origin, self.compilers = origin, compilers
        self.work, self.temp = Path(scratch, "work"), Path(scratch, "temp")
        self.store = Path(scratch, "artifacts")
        shutil.rmtree(self.store, ignore_errors=True)
        self.output = ""  # of the last job

    def commit_of(self, revision):
        return subprocess.check_output(["git", "rev-parse", revision], cwd=self.origin,
                                       text=True).strip()

    def start_job(self):
        self.output = ""
        for folder in self.work, self.temp:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()

    def shell(self, script, variables):
        variables = {name: self.compilers[value] if name == "CC" else str(value)
                     for name, value in variables.items()}
        result = subprocess.run(["bash", "-ec", script], cwd=self.work, text=True, timeout=300,
                                env={**os.environ, **variables}, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT)
        assert result.returncode == 0, f"{script} exited {result.returncode}:\n{result.stdout}"
        self.output += result.stdout

    def check_out(self, commit, with_history):
        what = "'refs/heads/*:refs/remotes/origin/*'" if with_history else f"--depth 1 {commit}"
        self.shell(f'git init -q && git fetch -q "$FROM" {what} && git checkout -q {commit}',
                   {"FROM": self.origin})


class GitHub(Service):
    def upload(self, inputs):
        """Like the action, keeps neither modes, times, empty folders nor, by default, dot files."""
        path = self.work / inputs["path"]
        for file in path.rglob("*") if path.is_dir() else [path]:
            is_hidden = any(part.startswith(".") for part in file.relative_to(self.work).parts)
            if file.is_dir() or is_hidden and not inputs.get("include-hidden-files"):
                continue
            name = file.relative_to(path if path.is_dir() else path.parent)
            assert not re.search(r'[":<>|*?\r\n]', str(name)), f"the action refuses {name}"
            (self.store / inputs["name"] / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, self.store / inputs["name"] / name)

    def download(self, inputs):
        for artifact in self.store.glob(inputs.get("name") or inputs.get("pattern", "*")):
            folder = self.work / inputs.get("path", ".")
            if "name" not in inputs:
                folder /= artifact.name
            shutil.copytree(artifact, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def run_job(self, job, matrix):
        context = {f"matrix.{name}": value for name, value in matrix.items()}
        context["github.event.pull_request.head.sha"] = self.commit_of("change")
        context["runner.temp"] = self.temp

        def expand(table):
            return {name: re.sub(r"\$\{\{ (\S+) }}", lambda match: str(context[match[1]]), value)
                    if isinstance(value, str) else value for name, value in table.items()}

        self.start_job()
        for step in job["steps"]:
            action, inputs = step.get("uses", "").split("@")[0], expand(step.get("with", {}))
            if step.get("if") == "needs.test.result != 'success'":
                continue  # a job that fails has ended the test
            if action == "actions/checkout":
                self.check_out(inputs.get("ref", self.commit_of("merged")),
                               inputs.get("fetch-depth") == 0)
            elif action == "actions/upload-artifact":
                self.upload(inputs)
            elif action == "actions/download-artifact":
                self.download(inputs)
            elif action != "your-org/profctl":
                self.shell(step["run"], {
                    "GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": self.temp / "summary",
                    "RUNNER_TEMP": self.temp, **expand(job.get("env", {})),
                    **expand(step.get("env", {}))})

    def run(self, workflow):
        for job in workflow["jobs"].values():
            [(name, values)] = job.get("strategy", {}).get("matrix", {"include": [{}]}).items()
            for value in values:
                self.run_job(job, value if name == "include" else {name: value})
        return self.output


class GitLab(Service):
    def run_job(self, job, variables, is_merged):
        self.start_job()
        self.check_out(self.commit_of("merged" if is_merged else "change"),
                       variables.get("GIT_DEPTH") == 0)
        if self.store.exists():
            shutil.copytree(self.store, self.work, dirs_exist_ok=True)
        self.shell("\n".join(job["script"]), {
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.commit_of("change~"),
            "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": self.commit_of("main") if is_merged else "",
            **variables})
        for name in job["artifacts"].get("paths", []):
            copy = shutil.copytree if (self.work / name).is_dir() else shutil.copyfile
            (self.temp / name).parent.mkdir(exist_ok=True)
            copy(self.work / name, self.temp / name)
        shutil.copytree(self.temp, self.store.with_name("uploads"), dirs_exist_ok=True)

    def run(self, pipeline, is_merged):
        uploads = self.store.with_name("uploads")
        shutil.rmtree(uploads, ignore_errors=True)
        uploads.mkdir()
        for job in filter(lambda job: "script" in job, pipeline.values()):
            parallel = job.get("parallel", 1)
            for variables in parallel["matrix"] if isinstance(parallel, dict) else [
                    {"CI_NODE_INDEX": n + 1, "CI_NODE_TOTAL": parallel} for n in range(parallel)]:
                self.run_job(job, {**pipeline.get("variables", {}), **job.get("variables", {}),
                                   **variables}, is_merged)
            # Jobs that run side by side do not see each other's artifacts.
            shutil.copytree(uploads, self.store, dirs_exist_ok=True)
        return self.output
