"""axe-core, the accessibility checker, from npm into .tools."""

import base64
import hashlib
import os
import shutil
import subprocess
import tarfile
from functools import cache

import pytest
from filelock import FileLock

from tests.support.nats_server import TOOLS

VERSION = "4.14.1"
SHA512 = "FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ=="
_RUN = """async () => (await axe.run({preload: false, resultTypes: ["violations"]})).violations.map(
    (v) => ({rule: v.id, impact: v.impact, where: v.nodes.slice(0, 3).map((n) => n.html.slice(0, 120))}))"""


@cache
def _source():
    package = TOOLS / f"axe-core-{VERSION}.tgz"
    TOOLS.mkdir(exist_ok=True)
    with FileLock(TOOLS / "axe.lock"):
        if not package.exists() and (npm := shutil.which("npm")):
            subprocess.run([npm, "pack", f"axe-core@{VERSION}", "--ignore-scripts"], cwd=TOOLS, capture_output=True)
    if not package.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core could not be fetched: install npm")
    assert base64.b64encode(hashlib.sha512(package.read_bytes()).digest()).decode() == SHA512, f"remove {package}"
    with tarfile.open(package) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


def findings(page):
    """What axe-core finds on the page as it stands."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_source())
    return page.evaluate(_RUN)


def serious_findings(page):
    return [found for found in findings(page) if found["impact"] in {"serious", "critical"}]
