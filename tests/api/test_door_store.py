import subprocess
import sys

from memory_cli.api.door_store import DoorStore
from memory_cli.store.change import WriteOptions
from memory_cli.store.workspace import Workspace


def test_importing_it_loads_no_workflow():
    code = "import sys, memory_cli.api.door_store; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[1] for name in loaded if name.startswith("memory_cli.")}
    assert "api" in packages
    assert packages <= {"api", "store", "text", "git", "results", "advice"}


def test_write_options_of_the_door_hold_for_a_public_verb(project):
    project.memory("m", "The cache is cold.")
    store = DoorStore(Workspace(project.root), write=WriteOptions(dry_run=True))
    assert store.retire("m").dry_run
    assert store.list(status="retired").total == 0
