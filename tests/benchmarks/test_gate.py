import subprocess
import sys

from tests.project import ROOT


def test_the_gate_meets_its_targets_on_the_benchmark():
    script = ROOT / "benchmarks" / "gate.py"
    done = subprocess.run([sys.executable, script, "--sizes"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
