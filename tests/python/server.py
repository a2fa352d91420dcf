"""A web server on loopback that serves a folder by ranges, and can be told to misbehave."""

import contextlib
import os
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        path = self.translate_path(self.path)
        fault = self.server.fault(self)
        if isinstance(fault, int):
            return self.send_error(fault)
        if not os.path.isfile(path):
            return super().do_GET() if self.command == "GET" else super().do_HEAD()
        size = os.path.getsize(path)
        asked = fault != "ignore ranges" and re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        start, end = (int(asked[1]), min(int(asked[2]) + 1, size)) if asked else (0, size)
        self.send_response(206 if asked else 200)
        if asked:
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{size}")
        self.send_header("Content-Length", str(end - start))
        self.send_header("ETag", f'"{os.stat(path).st_mtime_ns}"')
        self.end_headers()
        if self.command == "GET":
            self.close_connection = fault == "cut"
            with open(path, "rb") as file:
                file.seek(start)
                self.server.sent += self.wfile.write(file.read((end - start) // (2 if fault == "cut" else 1)))

    def handle(self):
        with contextlib.suppress(ConnectionError):  # a client hangs up on what it did not ask for
            super().handle()

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving():
    """Serves the working folder. `fault` gets each request, and gives a status, "ignore ranges", "cut" or None."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.sent, server.fault = f"http://127.0.0.1:{server.server_port}", 0, lambda request: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
