"""A pull request of our own invention, and a host for its files on loopback."""

import contextlib
import hashlib
import http.server
import json
import threading

OLD, NEW = "a" * 40, "b" * 40
TEXTS = {
    OLD: b"def total(xs):\n    # <b>caf\xc3\xa9</b> $1$\n    return sum(xs[1:])\n",
    NEW: b"def total(xs):\n    # <b>caf\xc3\xa9</b> $1$\n    return sum(xs)\n",
}


def write_hunks(path):
    def side(mark, says):
        return [
            {"lines": [1, 1], "mark": "same", "depth": 0, "says": "Begins `total`."},
            {"lines": [2, 2], "mark": "same", "depth": 1, "says": "A comment.", "fold": True},
            {"lines": [3, 3], "mark": mark, "depth": 1, "says": says, "ours": "add"},
        ]

    commits = {"before": OLD, "after": NEW}
    facts = {
        name: {"sha256": hashlib.sha256(TEXTS[commit]).hexdigest(), "size": len(TEXTS[commit])}
        for name, commit in commits.items()
    }
    hunk = {"id": "A", "title": "The sum", "file": "src/sums.py", "note": "None is skipped now."}
    hunk |= {"before": side("removed", "Skips one."), "after": side("added", "Adds them all.")}
    held = {"repo": "made/up", "licence": "Apache-2.0", "files": {"src/sums.py": facts}}
    held |= {name: {"commit": commit, "label": name.title()} for name, commit in commits.items()}
    path.write_text(json.dumps(held | {"hunks": [hunk]}), encoding="utf-8")
    return path


@contextlib.contextmanager
def serving():
    """Yields the host. Set `faults[commit]` to a status, other bytes, "silent" or "hang up"."""
    done = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            host.asked.append(self.path)
            commit = self.path.split("/")[3]
            reply = host.faults.get(commit, TEXTS.get(commit, 404))
            if reply == "silent":
                done.wait(30)
            if isinstance(reply, str):
                return
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Location", f"{host.address}/sign/in/here")
            self.end_headers()
            with contextlib.suppress(OSError):  # the reader stops at the size that it expects
                self.wfile.write(b"" if isinstance(reply, int) else reply)

        def log_message(self, *_):
            """Requests are listed in `asked`."""

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        host.asked, host.faults = [], {}
        host.address = f"http://127.0.0.1:{host.server_port}"
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield host
        finally:
            done.set()
            host.shutdown()
