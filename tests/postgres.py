"""A real PostgreSQL server on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from .programs import free_port, require_program


@contextmanager
def postgresql():
    """Gives the URL of an empty database."""
    control = require_program("pg_ctl", *sorted(Path("/usr/lib/postgresql").glob("*/bin")))
    # It refuses to run as root, and no other user can enter pytest's folders.
    user = "postgres" if os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*arguments):
            command = [control, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True)

        run("initdb", "-o", "--auth=trust --username=lexygen --encoding=UTF8 --no-locale --no-sync")
        run("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F")
        try:
            yield f"postgresql://lexygen@127.0.0.1:{port}/postgres"
        finally:
            run("stop", "-m", "immediate")
