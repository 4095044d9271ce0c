"""What a user installs. The dependencies are those of the running environment."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from lexygen.kg.support.resources import ROOT
from tests.programs import require_program

from .parts import values

SHIPPED = ("agent", "data", "evaluation", "exygen", "grammar", "kg", "prompts", "chainlit*.md")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the shipped files, since a build writes beside its source."""
    folder, git = tmp_path_factory.mktemp("source"), require_program("git")
    for pattern in (*SHIPPED, "pyproject.toml", "LICENSE", "README.md"):
        for path in ROOT.glob(pattern):
            if path.is_dir():
                shutil.copytree(
                    path, folder / path.name, ignore=shutil.ignore_patterns("__pycache__")
                )
            else:
                shutil.copy(path, folder)
    run(git, "init", cwd=folder)
    run(git, "add", ".", cwd=folder)
    run(
        git,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-m",
        "All",
        cwd=folder,
    )
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
    run(sys.executable, "-m", "pip", "wheel", *options, "-w", folder, f"git+{source.as_uri()}")
    return next(folder.glob("*.whl"))


def test_the_wheel_lacks_nothing(source, wheel):
    found = (
        path
        for pattern in SHIPPED
        for top in source.glob(pattern)
        for path in (top, *top.rglob("*"))
    )
    wanted = {f"lexygen/{path.relative_to(source).as_posix()}" for path in found if path.is_file()}
    held = {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("lexygen/")}
    assert held == wanted


def test_an_install_answers_from_another_folder_and_writes_nothing_there(wheel, tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    # -S keeps the editable install of the checkout out of reach.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), *libraries])}
    command = [sys.executable, "-S", site / "bin" / "lexygen", "ask", "demo", "--json"]
    answer = run(*command, "¿Cuál es la capital de Francia?", cwd=elsewhere, env=environment)
    assert values(json.loads(answer)) == ["París"]
    assert list(elsewhere.iterdir()) == []
