import shutil

from tests.support.citing import match, state


def test_a_folder_goes_by_the_names_in_it(cited, edit):
    cited.ok("update", "retries", "--cite", "src/")
    cited.write(".gitignore", "*.pyc\n")
    cited.write("src/net.pyc", "")
    cited.write("src2/other.py", "")
    edit("attempts = 3", "attempts = 5")
    cited.commit()
    assert state(cited) == "current"
    assert "stale" not in match(cited, "--at", "HEAD")
    cited.write("src/new/a.py", "")
    assert match(cited)["stale_reason"] == "src has changed"
    cited.ok("verify", "retries", "--confirm")
    assert state(cited) == "current"
    shutil.rmtree(cited.root / "src")
    assert state(cited) == "missing"


def test_an_ignored_folder_is_refused(cited):
    cited.write(".gitignore", "build/\n")
    cited.write("build/a.txt", "")
    assert cited.fails("update", "retries", "--cite", "build")["error"] == "unsafe_citation"


def test_a_renamed_folder_is_followed(cited):
    cited.ok("update", "retries", "--cite", "src")
    cited.git("mv", "src", "lib")
    assert state(cited) == "moved"
    cited.commit()
    cited.ok("maintain")
    assert cited.load("memories/retries.json")["citations"][0]["path"] == "lib"
    assert state(cited) == "current"


def test_what_a_sparse_checkout_omits_is_still_in_the_folder(cited):
    cited.write("src/deep/a.py", "")
    cited.ok("update", "retries", "--cite", "src")
    cited.commit()
    cited.git("sparse-checkout", "set", "--no-cone", "/*", "!/src/deep")
    assert not (cited.root / "src/deep").exists()
    assert state(cited) == "current"
