"""An installed Weft, as programs outside the tree find and use it."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

OUTSIDE = Path(__file__).resolve().parent / "outside"
EXAMPLES = OUTSIDE.parents[2] / "examples"
LIBDIR = os.environ["WEFT_LIBDIR"]
ENVIRONMENT = {key: os.environ[key] for key in ("PATH", "CC", "CXX")}


def run(*command: str | Path, **variables: str) -> str:
    environment = ENVIRONMENT | variables
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def install(prefix: str | Path, **variables: str) -> None:
    run("cmake", "--install", os.environ["WEFT_BUILD_DIR"], "--prefix", prefix, **variables)


def pkg_config(prefix: Path, *arguments: str) -> list[str]:
    return shlex.split(run("pkg-config", *arguments, PKG_CONFIG_PATH=str(prefix / LIBDIR / "pkgconfig")))


class Installed(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.prefix = self.folder / "a prefix"
        install(self.prefix)

    def check_federation(self, programs: Path) -> None:
        """In a new domain, so that the installed library has to find and start the installed `weft`."""
        settings = {"WEFT_SETTINGS": f"domain={self.folder.name}"}
        with subprocess.Popen(
            [programs / "subscriber"], cwd=EXAMPLES, env=settings, stdout=subprocess.PIPE, text=True
        ) as subscriber:
            try:
                self.assertEqual(subscriber.stdout.readline(), "Waiting for a publisher.\n")
                run(programs / "publisher", **settings)
                heard = subscriber.communicate(timeout=60)[0].splitlines()
            finally:
                subscriber.kill()
        self.assertEqual((subscriber.returncode, heard[1:]), (0, ["Its size is 42.", "It is gone."]))

    def test_programs_built_with_pkg_config(self) -> None:
        for compiler, standard, source, package in (
            ("CC", "-std=c17", EXAMPLES / "subscriber.c", "weft-rti"),
            ("CXX", "-std=c++14", OUTSIDE / "publisher.cpp", "weft-rti1516e"),
        ):
            flags = pkg_config(self.prefix, "--cflags", "--libs", package)
            run(os.environ[compiler], standard, source, *flags, "-o", self.folder / source.stem)
        self.check_federation(self.folder)

    def test_programs_built_with_cmake_after_the_prefix_has_moved(self) -> None:
        moved, build = self.prefix.rename(self.folder / "moved"), self.folder / "build"
        run("cmake", "-G", "Ninja", "-S", OUTSIDE, "-B", build, f"-DCMAKE_PREFIX_PATH={moved}")
        run("cmake", "--build", build, "-j", "1")
        self.check_federation(build)

    def test_a_staged_install_names_the_final_prefix(self) -> None:
        stage = self.folder / "stage"
        install("/usr", DESTDIR=str(stage))
        self.assertEqual(pkg_config(stage / "usr", "--variable=libdir", "weft-rti"), [f"/usr/{LIBDIR}"])
        version = pkg_config(stage / "usr", "--modversion", "weft-rti1516e")
        self.assertEqual(run(stage / "usr/bin/weft", "--version").split(), ["weft", *version])

    def test_libraries_find_each_other_by_origin(self) -> None:
        for library in "librti1516e.so", "libfedtime1516e.so":
            dynamic = run("readelf", "--dynamic", self.prefix / LIBDIR / library)
            self.assertEqual(re.findall(r"R(?:UN)?PATH.*\[(.*)\]", dynamic), ["$ORIGIN"])

    def test_the_library_exports_exactly_its_api(self) -> None:
        headers = "".join(path.read_text() for path in (self.prefix / "include/weft").glob("*.h"))
        declared = set(re.findall(r"^WEFT_API [^(]*?(\w+)\(", headers, re.MULTILINE))
        symbols = run("nm", "--dynamic", "--defined-only", self.prefix / LIBDIR / "libweft-rti.so")
        self.assertIn("weft_connect", declared)
        self.assertEqual({line.split()[-1] for line in symbols.splitlines()}, declared)


if __name__ == "__main__":
    unittest.main()
