"""Checks that a folder of src/ includes only those before it, and the rest only include/weft."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = (
    "base", "fom", "rti", "link", "node", "fedpro", "kit", "edl", "engine", "models", "interop",
    "display", "linkage", "record", "studio", "cli",
)  # fmt: skip
OUTSIDERS = ("include", "bindings", "examples")
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".in"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def includes(folder: Path) -> Iterator[tuple[Path, int, str]]:
    for file in sorted(folder.rglob("*")):
        if file.suffix in SUFFIXES:
            for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
                if match := INCLUDE.match(line):
                    yield file, number, match[1]


def layer_of_header(root: Path, includer: Path, header: str) -> str | None:
    for directory in includer.parent, root / "src":
        path = (directory / header).resolve()
        if path.is_file():
            return path.relative_to(root / "src").parts[0] if path.is_relative_to(root / "src") else None
    return None


def trespasses(root: Path, folder: Path, allowed: tuple[str, ...]) -> Iterator[str]:
    for file, number, header in includes(folder):
        layer = layer_of_header(root, file, header)
        if layer and layer not in allowed:
            yield f"{file.relative_to(root)}:{number}: {folder.relative_to(root)} may not use src/{layer}"


def violations(root: Path) -> Iterator[str]:
    for folder in sorted((root / "src").iterdir()):
        if folder.name in LAYERS:
            yield from trespasses(root, folder, LAYERS[: LAYERS.index(folder.name) + 1])
        elif folder.is_dir():
            yield f"src/{folder.name} has no place among the layers in {Path(__file__).name}"
    for name in OUTSIDERS:
        yield from trespasses(root, root / name, ())


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    found = list(violations(root.resolve()))
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
