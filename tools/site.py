"""Build the browser edition in _site/: JupyterLite, Pyodide and every wheel in one folder."""

import email
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from helpers.cli import write_new
from helpers.copies import learner_copy
from helpers.notebooks import originals

ROOT = Path(__file__).parents[1]
SITE, CACHE, TOOLS = ROOT / "_site", ROOT / "_site_cache", ROOT / "tools"
PYODIDE = "314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
WASM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]
CONFIG = {
    "appName": "Five Pull Requests",
    "exposeAppInBrowser": True,  # for the tests
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {"disablePyPIFallback": True}
    },
}
# The front page goes straight to the first notebook, by an address that suits any sub-path.
STOCK_REDIRECT = "await import('./config-utils.js');"
FRONT_PAGE = "location.replace('lab/index.html?path={}');"


def main() -> None:
    CACHE.mkdir(exist_ok=True)
    python = CACHE / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(sys.executable, "-m", "venv", CACHE / "venv")
    run(python, "-m", "pip", "install", "--quiet", "-r", TOOLS / "site-build.txt")
    with tempfile.TemporaryDirectory() as scratch:
        lite, runtime = Path(scratch), Path(scratch, "static", "pyodide")
        unpack_pyodide(runtime)
        pins = TOOLS / "site-kernel.txt"
        run(
            python,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            *WASM,
            "-r",
            pins,
            "-d",
            runtime,
        )
        run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT, "-w", runtime)
        write_lock(runtime)
        (lite / "files").mkdir()
        for original in originals():
            write_new(lite / "files" / original.name, learner_copy(original))
        config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": CONFIG}
        (lite / "jupyter-lite.json").write_text(json.dumps(config), encoding="utf-8")
        run(python, "-m", "jupyterlite_core", "build", "--no-sourcemaps", "--apps=lab", cwd=lite)
        shutil.rmtree(SITE, ignore_errors=True)
        shutil.copytree(lite / "_output", SITE)
    front = SITE / "index.html"
    redirect = FRONT_PAGE.format(originals()[0].name)
    page = front.read_text(encoding="utf-8").replace(STOCK_REDIRECT, redirect)
    front.write_text(page, encoding="utf-8")
    print(f"Built _site/ ({megabytes():.0f} MB). Serve it with: python -m http.server -d _site")


def unpack_pyodide(runtime: Path) -> None:
    archive = CACHE / f"pyodide-{PYODIDE}.tgz"
    if not archive.exists() or sha256(archive) != PYODIDE_SHA256:
        npm = shutil.which("npm") or sys.exit("Pyodide is fetched with npm: install Node.js first.")
        run(npm, "pack", f"pyodide@{PYODIDE}", "--silent", cwd=CACHE)
    if sha256(archive) != PYODIDE_SHA256:
        sys.exit(f"{archive.name} is not the file that tools/site.py pins.")
    runtime.mkdir(parents=True)
    with tarfile.open(archive) as files:
        for member in files:
            if member.name.endswith((".mjs", ".js", ".wasm", ".zip", "-lock.json")):
                content = files.extractfile(member)
                (runtime / Path(member.name).name).write_bytes(content.read() if content else b"")


def write_lock(runtime: Path) -> None:
    """List just our wheels, so that Pyodide loads each at its first import."""
    path = runtime / "pyodide-lock.json"
    lock = json.loads(path.read_text(encoding="utf-8"))
    lock["packages"] = {entry["name"]: entry for entry in map(lock_entry, runtime.glob("*.whl"))}
    for entry in lock["packages"].values():
        entry["depends"] = [name for name in entry["depends"] if name in lock["packages"]]
    path.write_text(json.dumps(lock, sort_keys=True), encoding="utf-8")


def lock_entry(wheel: Path) -> dict[str, Any]:
    with zipfile.ZipFile(wheel) as files:
        names = files.namelist()
        (found,) = [name for name in names if re.fullmatch(r"[^/]+-info/METADATA", name)]
        metadata = email.message_from_bytes(files.read(found))
    needs = [need for need in metadata.get_all("Requires-Dist", []) if "extra" not in need]
    tops = {name.split("/")[0].removesuffix(".py") for name in names}
    return {
        "name": package_name(metadata["Name"]),
        "version": metadata["Version"],
        "file_name": wheel.name,
        "sha256": sha256(wheel),
        "depends": list(map(package_name, needs)),
        "imports": sorted(filter(str.isidentifier, tops)),
        "install_dir": "site",
        "package_type": "package",
    }


def package_name(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement)[0].lower().replace("_", "-")


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def megabytes() -> float:
    return sum(path.stat().st_size for path in SITE.rglob("*") if path.is_file()) / 1e6


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nThe build failed at: {' '.join(map(str, command))}")


if __name__ == "__main__":
    main()
