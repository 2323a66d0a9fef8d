#!/bin/bash
# Usage: lint.sh BUILD_DIRECTORY JOBS    (from the top of the tree; `make lint` prepares the build)
# Runs every check even if one fails, so that one run shows all there is to fix.
set -uo pipefail
build=$1 jobs=$2
tools=$build/lint-venv
failed=()

sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

python_tools() {
    cmp -s scripts/lint-requirements.txt "$tools/requirements.txt" && return
    python3 -m venv --clear "$tools" &&
        "$tools/bin/pip" install --quiet --disable-pip-version-check -r scripts/lint-requirements.txt &&
        cp scripts/lint-requirements.txt "$tools/requirements.txt"
}

layers() { python3 -B scripts/check_layers.py; }
clang_format() { sources '*.c' '*.h' '*.cpp' | xargs -0 clang-format --dry-run --Werror; }
ruff() { sources '*.py' | xargs -0 "$tools/bin/ruff" check --quiet --no-cache; }
mypy() { sources '*.py' ':!tests' | xargs -0 "$tools/bin/mypy" --strict --cache-dir "$build/mypy"; }
clang_tidy() { python3 -B scripts/tidy.py --jobs "$jobs" "$build"; }

for check in layers clang_format python_tools ruff mypy clang_tidy; do
    SECONDS=0
    $check || failed+=("$check")
    echo "lint: $check took $SECONDS s"
done
if ((${#failed[@]})); then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
