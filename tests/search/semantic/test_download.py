"""Downloads, against a hub on this machine that serves the real model's files."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "a" * 40
MODEL = f"acme/small@{COMMIT}"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        files = self.server.files
        listing = {"id": "acme/small", "siblings": [{"rfilename": name} for name in files]}
        body = files.get(self.path.partition("/resolve/")[2].partition("/")[2])
        if self.path.startswith("/api/models/acme/small"):
            body = json.dumps(listing).encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", f'"{hashlib.sha256(body or b"").hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body or b""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(model_files, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        server.files = {
            "tokenizer.json": model_files.tokenizer.read_bytes(),
            "onnx/model.onnx": model_files.weights.read_bytes(),
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in ("MEMORY_CLI_MODEL_DIR", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        yield server
        server.shutdown()


@pytest.mark.parametrize("model", [MODEL, "acme/small@v2"])
def test_only_a_download_uses_the_network_and_only_once(meaning, hub, model):
    meaning.configure(search={"model": model})
    assert meaning.spawn("search", "who has a dog").json["warnings"]
    assert hub.requests == []
    run = meaning.spawn("init", "--semantic")
    assert (run.code, run.err) == (0, "")
    hub.requests.clear()
    assert meaning.spawn("init", "--semantic").code == 0
    assert meaning.spawn("search", "who has a dog").json["matches"][0]["id"] == "pet"
    assert hub.requests == []


def test_a_damaged_model_is_fetched_again(meaning, hub, tmp_path):
    meaning.configure(search={"model": MODEL})
    meaning.spawn("init", "--semantic")
    next(tmp_path.glob("hub/**/model.onnx")).write_bytes(b"cut short")
    assert meaning.spawn("init", "--semantic").code == 0
    assert "warnings" not in meaning.spawn("search", "dog").json


@pytest.mark.parametrize(
    ("model", "named"), [("acme/other@main", "Could not download"), (MODEL, "not an ONNX export")]
)
def test_a_failed_download_names_its_cause(meaning, hub, model, named):
    del hub.files["onnx/model.onnx"]
    meaning.configure(search={"model": model})
    assert named in meaning.spawn("init", "--semantic").out


def test_a_models_own_settings_come_with_it(meaning, hub, tmp_path):
    hub.files["1_Pooling/config.json"] = b'{"pooling_mode_cls_token": true}'
    meaning.configure(search={"model": MODEL})
    assert meaning.spawn("init", "--semantic").code == 0
    assert list(tmp_path.glob("hub/**/snapshots/*/1_Pooling/config.json"))
