"""A build hook that makes an editable install work from a folder such as `Zoë`.

The install is a .pth file that holds the folder's name in UTF-8, but Python before 3.12.4 reads it
in the locale's encoding. So for such a name we write a line of ASCII code in its place.
"""

import base64
import hashlib
import os
import re
import zipfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AsciiPath(BuildHookInterface):
    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        # Editors follow a plain path and not code, so the plain one stays wherever it is safe.
        if version != "editable" or self.root.isascii():
            return
        with zipfile.ZipFile(artifact_path) as wheel:
            files = {entry: wheel.read(entry) for entry in wheel.infolist()}
        line = (
            f"import os, sys; sys.path.append(os.fsdecode({os.fsencode(self.root)!r}))\n".encode()
        )
        digest = base64.urlsafe_b64encode(hashlib.sha256(line).digest()).rstrip(b"=")
        with zipfile.ZipFile(artifact_path, "w") as wheel:
            for entry, data in files.items():
                if entry.filename.endswith(".pth"):
                    data = line
                elif entry.filename.endswith("/RECORD"):
                    data = re.sub(rb"\.pth,.*", b".pth,sha256=%s,%d" % (digest, len(line)), data)
                wheel.writestr(entry, data)
