"""The real files. Nothing here touches the network until a learner asks for them."""

import contextlib
import hashlib
import http.client
import os
import urllib.error
import urllib.request
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from helpers.kit.real.hunks import RealFile

FOLDER_NAME = "real-code"
DEFAULT_MIRROR = "https://raw.githubusercontent.com"
SECONDS = 15  # to wait for the host


class Unavailable(Exception):
    """Why a file cannot be had, in words that follow its name and a colon."""


def mirror() -> str:
    return (os.environ.get("FIVE_PRS_MIRROR") or DEFAULT_MIRROR).rstrip("/")


def host() -> str:
    return mirror().rpartition("//")[2].partition("/")[0]


def kept_lines(folder: Path, file: RealFile) -> list[str] | None:
    """The lines of a file that was downloaded earlier, or None if it was not."""
    path = folder / FOLDER_NAME / file.address
    try:
        with path.open("rb") as stream:
            data = stream.read(file.size + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unavailable(f"your copy cannot be read ({error.strerror})") from None
    if not _matches(data, file):
        raise Unavailable(
            f"the copy in `{FOLDER_NAME}` is damaged or edited, so remove it and download it again"
        )
    return data.decode("utf-8").split("\n")


def download(folder: Path, files: Iterable[RealFile]) -> list[str]:
    """Get each file that the folder lacks. Returns a sentence for each thing that went wrong."""
    failed: dict[RealFile, Unavailable] = {}
    for file in files:
        try:
            if kept_lines(folder, file) is None:
                _keep(folder, file, _fetch(file))
        except Unavailable as reason:
            failed[file] = reason
    return sentences(failed)


async def download_in_browser(folder: Path, files: Iterable[RealFile]) -> list[str]:
    """The same for the browser edition, where Python has no sockets and must wait its turn."""
    failed: dict[RealFile, Unavailable] = {}
    for file in files:
        try:
            if kept_lines(folder, file) is None:
                _keep(folder, file, await _fetch_in_browser(file))
        except Unavailable as reason:
            failed[file] = reason
    return sentences(failed)


def sentences(failed: dict[RealFile, Unavailable]) -> list[str]:
    """One for each reason, however many files it holds for."""
    names: dict[str, list[str]] = {}
    for file, reason in failed.items():
        names.setdefault(str(reason), []).append(file.name)
    return [f"No real text for {', '.join(each)}: {reason}." for reason, each in names.items()]


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """We said which host we would ask, so we ask no other."""

    def redirect_request(self, *_: Any) -> None:
        return None


def _fetch(file: RealFile) -> bytes:
    if not mirror().startswith(("http://", "https://")):
        raise Unavailable("FIVE_PRS_MIRROR must begin with http:// or https://")
    opener = urllib.request.build_opener(_NoRedirects)
    try:
        with opener.open(f"{mirror()}/{file.address}", timeout=SECONDS) as reply:
            return bytes(reply.read(file.size))
    except urllib.error.HTTPError as error:
        raise _refused(error.code) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise _no_answer(isinstance(getattr(error, "reason", error), TimeoutError)) from None


async def _fetch_in_browser(file: RealFile) -> bytes:
    import js
    from pyodide.ffi import JsException

    data, limit = b"", js.AbortSignal.timeout(1000 * SECONDS)
    try:
        reply = await js.fetch(f"{mirror()}/{file.address}", redirect="manual", signal=limit)
        if not reply.ok:
            raise _refused(reply.status)
        reader = reply.body.getReader()
        while len(data) < file.size and not (part := await reader.read()).done:
            data += part.value.to_bytes()
        await reader.cancel()
    except JsException:
        raise _no_answer(limit.aborted) from None
    return data[: file.size]


def _no_answer(timed_out: bool) -> Unavailable:
    if timed_out:
        return Unavailable(f"{host()} did not answer within {SECONDS} seconds")
    return Unavailable(f"{host()} cannot be reached, perhaps because you are offline")


def _refused(status: int) -> Unavailable:
    if status == 404:
        return Unavailable(f"{host()} has no such file (404)")
    if status == 429:
        return Unavailable(
            f"{host()} has had too many requests from your address (429), so try later, or copy "
            f"someone's `{FOLDER_NAME}` folder"
        )
    if status < 400:  # a browser gives 0 for a redirect
        return Unavailable("the request was sent elsewhere, perhaps to a network's sign-in page")
    return Unavailable(f"{host()} refused the request ({status})")


def _keep(folder: Path, file: RealFile, data: bytes) -> None:
    if not _matches(data, file):
        raise Unavailable(
            "what arrived was not that file, but perhaps a network's sign-in page or a damaged copy"
        )
    path = folder / FOLDER_NAME / file.address
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")  # so that none is left half-written
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise Unavailable(f"`{FOLDER_NAME}` cannot be written in ({error.strerror})") from None


def _matches(data: bytes, file: RealFile) -> bool:
    return hashlib.sha256(data).hexdigest() == file.sha256
