"""Where each kind of file lives. Paths are relative to the store's root and use `/`."""

from pathlib import Path

CONFIG = "memory.config.json"
MEMORIES = "memories"
TEST_CASES = "test-cases"
REVIEWS = "reviews"
PROFILE = "profile"
WRITE_AREA = ".write"
PAGE_ID_PREFIX = "concepts/"
PROFILES = {"user": f"{PROFILE}/USER.md", "assistant": f"{PROFILE}/ASSISTANT.md"}
# The folders that hold no entries, each with the suffix of its files.
OTHER_FOLDERS = {TEST_CASES: ".json", REVIEWS: ".json", PROFILE: ".md"}
FOLDERS = (MEMORIES, PAGE_ID_PREFIX.rstrip("/"), *OTHER_FOLDERS)


def memory_path(memory_id: str) -> str:
    return f"{MEMORIES}/{memory_id}.json"


def test_case_path(entry_id: str) -> str:
    return f"{TEST_CASES}/{entry_id}.json"


def join_path(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def bundled_folder(name: str) -> Path:
    """A folder that is inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
