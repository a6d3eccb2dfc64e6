"""A show of three very short episodes on a loopback server that can fail or stall, for tests of running."""

import io
import threading
import time
import wave
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import DEMO, rows

from podfacts.speech.decoding import decode

TINY_MODELS = """asr_model = "openai/whisper-tiny"
diarizer = "gmm"
llm = "none"
ner_model = "none"
vector_model = "none"
schedule = "0 0 1 1 *"
"""
CLIPS = {"first": (12, 25), "second": (13, 21), "third": (16, 25)}  # Of one speaker in the demo show.


class ShortShow(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        recording = decode(DEMO / "lighthouses.opus")
        self.media = {guid: _wav(recording.clip(*span)) for guid, span in CLIPS.items()}
        self.feed = f"http://127.0.0.1:{self.server_port}/feed.xml"
        self.reset()

    def reset(self):
        self.listed, self.missing, self.stalled, self.requests = list(CLIPS), set(), set(), Counter()

    def document(self):
        items = "".join(
            f"""<item><guid>{guid}</guid><title>{guid}</title><pubDate>{day} Oct 2026 09:00:00 +0000</pubDate>
            <description>Nora Bennett talks about lighthouses.</description>
            <enclosure url="{guid}.wav" type="audio/wav"/></item>"""
            for day, guid in enumerate(CLIPS, 1)
            if guid in self.listed
        )
        return f"<rss><channel><title>Shorts</title>{items}</channel></rss>".encode()

    def handle_error(self, request, client_address):
        """Clients get killed here."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        show, name = self.server, self.path[1:-4]
        show.requests[name] += 1
        while name in show.stalled:
            time.sleep(0.05)
        if name in show.missing:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(show.document() if name == "feed" else show.media[name])

    def log_message(self, *_):
        pass


def _wav(samples):
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return content.getvalue()


def serve():
    show = ShortShow()
    threading.Thread(target=show.serve_forever, daemon=True).start()
    return show


def new_home(folder, settings=""):
    folder.mkdir(exist_ok=True)
    (folder / "podfacts.toml").write_text(TINY_MODELS + settings)
    return folder


def all_rows(home):
    """Every table, without the seconds that stages took."""
    tables = rows(home, "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'")
    return {
        table: rows(home, f"SELECT COLUMNS(lambda name: name <> 'seconds') FROM {table} ORDER BY ALL")
        for (table,) in tables
    }


def statuses(home):
    return dict(rows(home, "SELECT guid, status FROM episodes"))


def wait_for(observe, expected=True, seconds=400):
    deadline = time.monotonic() + seconds
    while (seen := observe()) != expected and time.monotonic() < deadline:
        time.sleep(0.5)
    assert seen == expected
