"""Runs clang-tidy on each file that a build compiles.

Each file gets a process of its own, because the analyzer carries state from one file into the next.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The commands may be GCC's, with options that mean nothing to Clang.
LENIENCE = ["--extra-arg=-Wno-ignored-optimization-argument", "--extra-arg=-Wno-unknown-warning-option"]
GCC_ONLY = re.compile(r" -mmemset-strategy=\S+")


def check(database: str, file: str) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *LENIENCE, "-p", database]
    result = subprocess.run([*command, file], capture_output=True, text=True, check=False)
    if result.returncode:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("build", type=Path)
    parser.add_argument("only", nargs="*", type=Path, help="files or folders to keep to")
    options = parser.parse_args()

    # A file that is compiled in several ways is checked in one.
    entries = json.loads((options.build / "compile_commands.json").read_text())
    commands = {
        entry["file"]: entry
        for entry in entries
        if not options.only or any(Path(entry["file"]).is_relative_to(p.resolve()) for p in options.only)
    }
    if not commands:
        parser.error("the build compiles no such file")
    slowest_first = sorted(commands, key=lambda file: not file.endswith(".cpp"))
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(options.jobs) as pool:
        Path(database, "compile_commands.json").write_text(
            GCC_ONLY.sub("", json.dumps(list(commands.values())))
        )
        clean = sum(pool.map(partial(check, database), slowest_first))
    print(f"clang-tidy: {clean} of {len(commands)} files are clean")
    return 0 if clean == len(commands) else 1


if __name__ == "__main__":
    sys.exit(main())
