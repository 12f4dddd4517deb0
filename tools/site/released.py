"""Release 0.1's site, built by its own code, for a test and the benchmark to compare with."""

import sys
import tempfile
import zipfile
from pathlib import Path

from tools.site import CACHE
from tools.site.programs import run

COMMIT = "1b7539b"
# It is lent our cache, which holds the same pins.
BUILD = """
import pathlib, sys, tools.site as site
site.CACHE = pathlib.Path(sys.argv[1])
site.main()
"""


def released_site() -> Path:
    site = CACHE / "release-0.1"
    if not site.is_dir():
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            archive, checkout = Path(scratch, "release.zip"), Path(scratch, "checkout")
            run("git", "archive", "--output", archive, COMMIT)
            with zipfile.ZipFile(archive) as files:
                files.extractall(checkout)
            run(sys.executable, "-c", BUILD, CACHE, cwd=checkout)
            (checkout / "_site").rename(site)
    return site
