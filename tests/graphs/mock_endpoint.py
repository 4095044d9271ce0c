"""A scripted endpoint on loopback, for the replies that no real store here gives."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

YES = (200, {}, '{"head": {}, "boolean": true}')


@contextmanager
def mock_endpoint(script):
    """`script(request)` gives status, headers and body; the body may be an iterator of parts."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.form = parse_qs(self.rfile.read(int(self.headers["Content-Length"] or 0)).decode())
            self.query = self.form.get("query", [""])[0]
            requests.append(self)
            status, headers, body = script(self)
            with suppress(OSError):
                self.send_response_only(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for part in [body] if isinstance(body, str) else body:
                    self.wfile.write(part.encode())

        do_GET = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/sparql", requests
        finally:
            server.shutdown()
