import subprocess
import sys

from tests.project import ROOT


def test_the_gate_meets_its_target_on_the_model_labelled_prompts():
    script = ROOT / "benchmarks" / "gate.py"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
