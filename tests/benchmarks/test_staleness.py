"""The benchmark itself, on a repository whose answer is known."""

import subprocess
import sys

from staleness import Trial, report

from tests.project import ROOT

SCRIPT = ROOT / "benchmarks" / "staleness.py"


def test_it_counts_against_ast(folder):
    bodies = {name: f"def {name}():\n    return 1\n" for name in ("a", "b", "c", "d")}
    folder.git("init")
    folder.write("m.py", "".join(bodies.values()))
    folder.commit()
    folder.write("m.py", bodies["a"].replace("1", "2") + bodies["c"] + "def d():\n    return (1)\n")
    folder.commit()
    printed = subprocess.check_output([sys.executable, SCRIPT, "python", folder.root], text=True)
    assert printed.splitlines()[1:] == [
        "formatter  caught 0 of 0, false alarms 0 of 4 (by changed file: 4)",
        "one token  caught 2 of 2, false alarms 0 of 2 (by changed file: 2)",
        "history    caught 2 of 2, false alarms 0 of 2 (by changed file: 2)",
    ]


def test_it_fails_on_a_miss_and_on_a_false_alarm():
    changed, same = ("m.py", "a"), ("m.py", "b")
    both = {changed, same}
    trials = [Trial("history", {changed}, stale, both) for stale in ({changed}, set(), both)]
    assert [report(trial, both) for trial in trials] == [True, False, False]
