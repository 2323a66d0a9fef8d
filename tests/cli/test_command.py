"""`weft` itself, before any subcommand."""

import re
import unittest

from support import WEFT, run


class Command(unittest.TestCase):
    def test_version(self) -> None:
        self.assertRegex(run(WEFT, "--version").stdout, r"^weft \d+\.\d+\.\d+\n$")

    def test_every_listed_command_has_help_with_an_example(self) -> None:
        commands = re.findall(r"^  (\w+)", run(WEFT, "--help").stdout, re.MULTILINE)
        self.assertLessEqual({"serve", "fom", "bench"}, set(commands))
        for command in commands:
            result = run(WEFT, command, "--help")
            self.assertEqual(result.returncode, 0)
            self.assertRegex(result.stdout, rf"Examples?:\s+weft {command}")

    def test_wrong_use(self) -> None:
        for arguments in [], ["weave"]:
            result = run(WEFT, *arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn("Usage: weft", result.stderr)


if __name__ == "__main__":
    unittest.main()
