"""Count the alarms that the guard against secrets raises on repositories' documentation."""

import argparse
import subprocess
from pathlib import Path

from memory_cli.store.secrets import find_secrets

_DOCS = ("*.md", "*.mdx", "*.rst")


def docs_of(repository: Path) -> dict[str, str]:
    """The documentation at HEAD, by path. A bare repository will do."""
    command = ["git", "-C", str(repository), "grep", "-zI", "", "HEAD", "--", *_DOCS]
    output = subprocess.run(command, capture_output=True, check=False).stdout
    lines: dict[str, list[str]] = {}
    for row in output.decode(errors="replace").split("\n")[:-1]:
        path, _, line = row.partition("\0")
        lines.setdefault(path, []).append(f"{line}\n")
    return {path: "".join(each) for path, each in lines.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print each alarm")
    args = parser.parse_args()
    for repository in args.repositories:
        lines = alarms = 0
        for path, text in docs_of(repository).items():
            lines += text.count("\n")
            for found in find_secrets(text):
                alarms += 1
                if args.show:
                    print(f"  {path}: {text[max(0, found.start - 25) : found.end][:90]!r}")
        print(f"{repository}: {alarms} in {lines:,} lines")


if __name__ == "__main__":
    main()
