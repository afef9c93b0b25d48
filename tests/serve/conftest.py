"""Real servers on loopback, each with an empty home and working folder of its own."""

import os
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest

from support import oracle


class Served:
    def __init__(self, folder, words):
        self.home, self.temporary = folder / "home", folder / "temporary"
        self.home.mkdir()
        self.temporary.mkdir()
        places = {"HOME": self.home, "XDG_CONFIG_HOME": self.home, "TMPDIR": self.temporary}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "irdebug", "serve", "--port", "0", *map(str, words)],
            cwd=self.home,
            env=os.environ | {name: str(path) for name, path in places.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.warnings = []
        while (line := self.process.stdout.readline().strip()).startswith("warning"):
            self.warnings.append(line)
        self.url = line
        parts = urlsplit(self.url)
        assert parts.hostname == "127.0.0.1", self.url
        self.origin, self.token = f"http://{parts.netloc}", parts.query.removeprefix("token=")

    @staticmethod
    def processes():
        """Those that live, as (id, parent, group)."""
        command = [oracle("ps"), "-Ao", "pid=,ppid=,pgid=,stat="]
        listed = subprocess.check_output(command, text=True)
        rows = map(str.split, listed.splitlines())
        return [tuple(map(int, ids)) for *ids, state in rows if not state.startswith("Z")]

    def visitors(self):
        """The forks of the server's child. Unlike LLVM, each leads a group."""
        living = self.processes()
        children = {pid for pid, parent, _ in living if parent == self.process.pid}
        return [pid for pid, parent, group in living if parent in children and group == pid]

    def wait_until_gone(self, visitor):
        """The visitor's process, and any LLVM that it started."""
        for _ in range(600):
            if all(group != visitor for *_, group in self.processes()):
                return
            time.sleep(0.05)
        pytest.fail(f"process {visitor} is still there")


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(*words):
        folder = tmp_path / f"server-{len(started)}"
        folder.mkdir()
        started.append(Served(folder, words))
        return started[-1]

    yield start
    for served in started:
        served.process.terminate()
        assert "Traceback" not in served.process.communicate(timeout=60)[0]
