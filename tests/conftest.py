import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session", autouse=True)
def built_here():
    """Child processes find the built command and package as an installed one would be found."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(ROOT / "build"), prepend=os.pathsep)
        patch.setenv("PYTHONPATH", str(ROOT / "build/python"))
        yield


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def pgx():
    return ROOT / "examples/pharmacogenomics"


@pytest.fixture(scope="session")
def office():
    return ROOT / "examples/multilayer"


@pytest.fixture(scope="session")
def command(built_here):
    """Runs the command line, and returns what it wrote to standard error."""

    def run(*words, status=0):
        done = subprocess.run(["sameish", *map(str, words)], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr

    return run
