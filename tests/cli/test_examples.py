"""The examples, as a user runs them."""

import os
import unittest
from pathlib import Path

from support import ROOT, WEFT, run, start

BUILT = Path(os.environ["WEFT_EXAMPLES_DIR"])
SOURCES = ROOT / "examples"


class Examples(unittest.TestCase):
    def test_the_subscriber_hears_all_that_the_publisher_says(self) -> None:
        with start(BUILT / "subscriber", cwd=SOURCES) as subscriber:
            try:
                self.assertEqual(subscriber.stdout.readline(), "Waiting for a publisher.\n")
                publisher = run(BUILT / "publisher", cwd=SOURCES)
                self.assertEqual((publisher.returncode, publisher.stderr), (0, ""))
                heard = subscriber.communicate(timeout=60)[0].splitlines()
            finally:
                subscriber.kill()
        self.assertEqual(subscriber.returncode, 0)
        self.assertRegex(heard[0], "^Discovered ")
        self.assertEqual(heard[1:], [f"Its size is {2**n}." for n in range(1, 12)] + ["It is gone."])

    def test_the_publisher_fits_in_thirty_lines(self) -> None:
        self.assertLessEqual(len((SOURCES / "publisher.c").read_text().splitlines()), 30)

    def test_the_demo_agrees_with_a_run_in_one_process(self) -> None:
        result = run(BUILT / "meadow", SOURCES / "meadow.xml")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        for species in "grass", "hares", "foxes":
            self.assertIn(f"The {species} joined", result.stdout)
            self.assertIn(f"The {species} received 73000 updates", result.stdout)
        self.assertIn("The final time is day 36500.", result.stdout)
        self.assertIn("All three agree", result.stdout)

    def test_a_missing_fom_is_named(self) -> None:
        for command in [BUILT / "publisher"], [BUILT / "subscriber"], [BUILT / "meadow", "meadow.xml"]:
            result = run(*command, cwd=BUILT)
            self.assertEqual(result.returncode, 1)
            self.assertIn("meadow.xml", result.stderr)

    def test_the_fom_is_sound(self) -> None:
        result = run(WEFT, "fom", "check", SOURCES / "meadow.xml")
        self.assertEqual(result.returncode, 0, result.stdout)


if __name__ == "__main__":
    unittest.main()
