"""A loopback relay in front of a real server, which spoils the requests that it is told to."""

import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Relay(ThreadingHTTPServer):
    """`spoil("/tell", "lose", 503)` loses the next tell's answer, and refuses the one after.

    A fault is "lose", "cut", a status, or a function to call before the request is dropped.
    """

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream = upstream.removeprefix("http://")
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.retry_after = 0
        self.spoil("")
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def spoil(self, ending, *faults):
        self.ending, self.faults, self.keys = ending, list(faults), []

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)


class Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = None
        if self.path.partition("?")[0].endswith(self.server.ending):
            self.server.keys.append(self.headers.get("Idempotency-Key"))
            fault = self.server.faults.pop(0) if self.server.faults else None
        if callable(fault):
            return fault()
        if isinstance(fault, int):
            return self.answer(fault, [("Retry-After", self.server.retry_after)], b"")
        upstream = HTTPConnection(self.server.upstream)
        upstream.request(self.command, self.path, body, dict(self.headers))
        response = upstream.getresponse()
        content = response.read()
        upstream.close()
        if fault != "lose":
            headers = [pair for pair in response.getheaders() if pair[0] != "transfer-encoding"]
            self.answer(response.status, headers, content[:5] if fault == "cut" else content)

    do_GET = do_POST = do_PATCH = do_DELETE = relay

    def answer(self, status, headers, content):
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
