"""Each release's browser edition, built by its own code, for tests of the work stored under it."""

import sys
import tempfile
import zipfile
from pathlib import Path

from tools.site import CACHE
from tools.site.programs import run

# Each is lent our cache, which holds the same pins.
LEND = "import pathlib, sys, tools.site as site; site.CACHE = pathlib.Path(sys.argv[1])"
RELEASES = {
    "0.1": ("1b7539b", "site.main()"),
    "0.2": ("c917fb4", "from tools.site import lab; lab.build(site.SITE)"),
}


def released_site(release: str) -> Path:
    site, (commit, build) = CACHE / f"release-{release}", RELEASES[release]
    if not site.is_dir():
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            archive, checkout = Path(scratch, "release.zip"), Path(scratch, "checkout")
            run("git", "archive", "--output", archive, commit)
            with zipfile.ZipFile(archive) as files:
                files.extractall(checkout)
            run(sys.executable, "-c", f"{LEND}; {build}", CACHE, cwd=checkout)
            (checkout / "_site").rename(site)
    return site
