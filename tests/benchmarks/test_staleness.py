"""The benchmark itself, on a repository whose answer is known."""

import subprocess
import sys

from tests.project import ROOT

SCRIPT = ROOT / "benchmarks" / "staleness.py"


def test_it_counts_against_ast_and_fails_on_false_alarms(folder):
    bodies = {name: f"def {name}():\n    return 1\n" for name in ("a", "b", "c", "d")}
    folder.git("init")
    folder.write("m.py", "".join(bodies.values()))
    folder.commit()
    folder.write("m.py", bodies["a"].replace("1", "2") + bodies["c"] + "def d():\n    return (1)\n")
    folder.commit()
    done = subprocess.run([sys.executable, SCRIPT, folder.root], capture_output=True, text=True)
    assert [line.split()[:3] for line in done.stdout.splitlines()[2:5]] == [
        ["changed", "1", "1"],
        ["removed", "1", "1"],
        ["untouched", "2", "1"],
    ]
    assert done.returncode == 1
