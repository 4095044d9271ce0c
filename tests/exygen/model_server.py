"""A mock of the model servers, with the routes of each."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, reason="stop", **more):
    message = {"role": "assistant", "content": content}
    return 200, {"choices": [{"message": message, "finish_reason": reason}], **more}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        route = self.server.routes.get(self.path)
        self._send(*((200, route) if route else (404, {})))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "chat/completions" not in self.path:
            return self.do_GET()
        self.server.requests.append({**body, "path": self.path, "headers": self.headers})
        time.sleep(self.server.delay)
        with suppress(ConnectionError):
            self._send(*self.server.replies.pop(0))

    def _send(self, status, body):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def model_server(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.routes = {"/v1/models": {"data": [{"id": "big", "max_model_len": 131_072}]}}
        server.paths, server.requests, server.replies, server.delay = [], [], [], 0
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
