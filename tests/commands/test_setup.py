"""`setup model` against the real hub, into an empty cache."""

from pathlib import Path


def test_setup_model_mends_what_doctor_finds_and_downloads_once(meaning, tmp_path, monkeypatch):
    for name in ("MEMORY_CLI_MODEL_DIR", "HF_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))

    def model_check():
        return next(c for c in meaning.spawn("doctor").json["checks"] if c["name"] == "model")

    assert "memory-cli setup model" in model_check()["fix"]
    first = meaning.spawn("setup", "model")
    assert (first.code, first.err, first.json["downloaded"]) == (0, "", True)
    assert Path(first.json["path"]).is_relative_to(tmp_path)
    assert meaning.spawn("setup", "model").json == first.json | {"downloaded": False}
    assert model_check()["status"] == "ok"
    assert meaning.spawn("search", "who has a dog").json["matches"][0]["id"] == "pet"
