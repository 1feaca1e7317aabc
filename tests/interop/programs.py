"""Runs the outside programs that .ci/setup.d/interop.sh installs."""

import os
import subprocess
from pathlib import Path

import pyoxigraph as ox
import pytest

from tests.support import REPO

HERE = Path(__file__).parent


def run(*command, input=""):
    done = subprocess.run(list(map(str, command)), input=input.encode(), capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[:3000]
    return done.stdout.decode()


def npm_package(name):
    path = Path(os.environ.get("CI_WORK", REPO / ".ci/work"), "interop/node_modules", name)
    return path if path.is_dir() else pytest.skip(f"needs {name} from npm")


def quads(nquads):
    """With blank nodes named by their place in the graph, so that two readings compare."""
    dataset = ox.Dataset(ox.parse(nquads, ox.RdfFormat.N_QUADS))
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(map(str, dataset))
