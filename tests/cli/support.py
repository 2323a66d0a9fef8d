"""Running the project's programs apart from the user's settings and federations."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEFT = os.environ["WEFT_COMMAND"]
ENVIRONMENT = {**os.environ, "XDG_CONFIG_HOME": os.devnull, "WEFT_SETTINGS": f"domain=cli-{os.getpid()}"}


def start(*command: str | Path, cwd: Path | None = None) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, cwd=cwd, env=ENVIRONMENT, stdout=pipe, stderr=pipe, text=True, start_new_session=True
    )


def run(*command: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=200, check=False
    )
