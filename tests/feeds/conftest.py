import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from podfacts.feeds import web


class Site:
    """A loopback server that can also cut its answers short. A path's answers come in turn, and the last repeats."""

    def __init__(self, host):
        self.answers, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append((self.path, self.headers))
                queue = site.answers.get(self.path.partition("?")[0], [(404, {}, b"")])
                answer = queue.pop(0) if len(queue) > 1 else queue[0]
                status, headers, body = answer(self.headers) if callable(answer) else answer
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.root = f"http://{host}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def serve(self, path, *answers):
        self.answers[path] = [(200, {}, answer) if isinstance(answer, bytes) else answer for answer in answers]
        return self.root + path

    def close(self):
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": staticmethod(seconds.append)}))
    return seconds


@pytest.fixture
def site(waits):
    site = Site("127.0.0.1")
    yield site
    site.close()


@pytest.fixture
def other_site(waits):
    site = Site("localhost")
    yield site
    site.close()


@pytest.fixture
def public_site(other_site, monkeypatch):
    """A loopback server whose address passes for one on the internet."""

    class PublicIp(str):
        pass

    monkeypatch.setattr(web, "getproxies", dict)
    monkeypatch.setattr(web, "_ips", lambda host: [(PublicIp if host == "localhost" else str)("127.0.0.1")])
    monkeypatch.setattr(web, "is_public", lambda ip: isinstance(ip, PublicIp))
    return other_site
