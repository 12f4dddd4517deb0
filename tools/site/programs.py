"""The pinned programs and packages that the site is built with, kept in _site_cache/."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path

from tools.site import CACHE, ROOT

# From npm: the version, and the archive's SHA-256.
PINS = {
    "pyodide": ("314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"),
    "reveal.js": ("6.0.2", "2f0c20bfb02447a198a1ebe8a8c097a5437d035caa38f2820bf4ba887a3eac91"),
    "minisearch": ("7.2.0", "cb3b8126a3ea65d6b387787294f0792b0ea4a40b70f8f37688066a5638e0218a"),
    "js-sha256": ("1.1.0", "480ee0c0b1c25b938979cba35ca613dfbef1f94b3c6feb3f543bf4464bd2f8e3"),
    "axe-core": ("4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745"),
}


@cache
def build_python() -> Path:
    """A Python with JupyterLite and Sphinx, apart from the course's own environment."""
    python = CACHE / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not shutil.which(python):
        run(sys.executable, "-m", "venv", CACHE / "venv")
    run(python, "-m", "pip", "install", "--quiet", "-r", ROOT / "tools/site-build.txt")
    return python


def npm_files(name: str) -> dict[str, bytes]:
    """The files of a pinned package, by their paths in it."""
    version, wanted = PINS[name]
    archive = CACHE / f"{name}-{version}.tgz"
    if not archive.exists() or sha256(archive) != wanted:
        CACHE.mkdir(exist_ok=True)
        run(node_program("npm"), "pack", f"{name}@{version}", "--silent", cwd=CACHE)
    if sha256(archive) != wanted:
        sys.exit(f"{archive.name} is not the file that tools/site/programs.py pins.")
    with tarfile.open(archive) as files:
        held = ((member.name, files.extractfile(member)) for member in files)
        return {path.removeprefix("package/"): file.read() for path, file in held if file}


def node_program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"The site is built with {name}: install Node.js first.")


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nThe build failed at: {' '.join(map(str, command))}")
