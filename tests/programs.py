"""System programs and ports for the tests that need them."""

import os
import shutil
import socket
import time

import pytest


def require_program(name, *folders):
    """The program's path. Without it the test is skipped, or in CI fails."""
    path = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return path or _missing(name)


def require_file(path):
    return path if os.path.exists(path) else _missing(path)


def _missing(name):
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed, and CI must run this test.")
    pytest.skip(f"{name} is not installed.")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
