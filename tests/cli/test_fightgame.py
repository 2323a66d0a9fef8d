"""The tutorial: its rules, checked by a referee who reads both teams' accounts, and its guide."""

import functools
import os
import re
import unittest
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from support import ENVIRONMENT, ROOT, WEFT, run, start

PROGRAM = Path(os.environ["WEFT_EXAMPLES_DIR"]) / "fightgame"
SOURCES = ROOT / "examples" / "fightgame"
FED = SOURCES / "fightgame.fed"
SEEDS = range(1, 6)
OTHER = {"Red": "Blue", "Blue": "Red"}
HEADING = re.compile(r"Round \d+: Red (\d+), Blue (\d+)\. We are on channel (\d+)\.")


def play(seed: int, red: str = "", blue: str = "", link: str = "auto") -> dict[str, str]:
    """Each team's account of a game."""
    with (
        mock.patch.dict(ENVIRONMENT, WEFT_SETTINGS=f"{ENVIRONMENT['WEFT_SETTINGS']}\nlink={link}"),
        start(PROGRAM, FED, "red", f"--seed={seed}", *red.split()) as first,
        start(PROGRAM, FED, "blue", f"--seed={seed}", *blue.split()) as second,
    ):
        try:
            accounts = {}
            for team, process in ("Red", first), ("Blue", second):
                accounts[team], complaint = process.communicate(timeout=60)
                assert (process.returncode, complaint) == (0, ""), complaint
            return accounts
        finally:
            first.kill()
            second.kill()


first_game = functools.cache(play)


@dataclass
class Student:
    team: str
    money: int = 20
    mud: int = 0
    cleanliness: int = 100
    bound_for: str = ""


class Referee:
    """Replays what the teams say they did, and holds what they say they saw against it."""

    def __init__(self, case: unittest.TestCase, accounts: dict[str, str]) -> None:
        self.case = case
        self.seen = Counter()
        red, blue = (accounts[team].split("\n\n") for team in OTHER)
        case.assertEqual(red[-2:], blue[-2:])
        rows = [line.split(maxsplit=4) for line in red[-2].splitlines()[1:]]
        case.assertEqual(len(rows), 20)
        self.students = {row[0]: Student("Red" if i < 10 else "Blue") for i, row in enumerate(rows)}
        for reds, blues in zip(red[1:-2], blue[1:-2], strict=True):
            self.judge_round({"Red": reds, "Blue": blues})
        self.judge_outcome(rows, red[-1])

    def members(self, team: str) -> list[str]:
        return [name for name, student in self.students.items() if student.team == team]

    def judge_round(self, told: dict[str, str]) -> None:
        channels = set()
        for text in told.values():
            red, blue, channel = map(int, HEADING.match(text).groups())
            self.case.assertEqual((red, blue), (len(self.members("Red")), len(self.members("Blue"))))
            self.case.assertIn(channel, range(1, 11))
            channels.add(channel)
        hits = {team: self.judge_attack(team, text) for team, text in told.items()}
        for team, text in told.items():
            called = re.findall(r"We radio: Get (\w+)!", told[OTHER[team]])
            heard = re.findall(r"We overhear: Get (\w+)!", text)
            self.case.assertEqual(heard, called if len(channels) == 1 else [])
            self.seen.update(heard=len(heard), unheard=len(called) - len(heard))
            self.judge_damage(team, text, hits[OTHER[team]], heard)
        self.judge_defections(told)

    def judge_attack(self, team: str, text: str) -> Counter[str]:
        hits, actors = Counter(), []
        for name, price in re.findall(r"(\w+) buys mud for (\d+)", text):
            self.students[name].money -= int(price)
            self.students[name].mud += int(price)
            actors.append(name)
        for name, aim, target in re.findall(r"(\w+) throws (straight at|wide of) (\w+)", text):
            self.students[name].mud -= 1
            self.case.assertEqual(self.students[target].team, OTHER[team])
            hits[target] += aim == "straight at"
            actors.append(name)
        self.case.assertEqual(len(actors), len(set(actors)))
        for student in map(self.students.get, actors):
            self.case.assertEqual(student.team, team)
            self.case.assertGreaterEqual(min(student.money, student.mud), 0)
        return hits

    def judge_damage(self, team: str, text: str, hits: Counter[str], warned: list[str]) -> None:
        self.case.assertEqual(re.findall(r"(\w+) ducks", text), warned)
        struck = {
            name: self.students[name] for name in self.members(team) if hits[name] and name not in warned
        }
        for name, student in struck.items():
            student.cleanliness = max(0, student.cleanliness - 10 * hits[name])
        expected = [(name, str(student.cleanliness)) for name, student in struck.items()]
        self.case.assertEqual(re.findall(r"(\w+) is hit, and down to (\d+)", text), expected)
        leavers = [name for name, student in struck.items() if not student.cleanliness]
        self.case.assertEqual(re.findall(r"(\w+) goes home", text), leavers)
        for name in leavers:
            self.students[name].team = "gone home"
        self.seen.update(left=len(leavers))

    def judge_defections(self, told: dict[str, str]) -> None:
        moves, as_blue_tells = (
            re.findall(r"(\w+) defects, and is now (.+)\.", text) for text in told.values()
        )
        self.case.assertEqual(moves, as_blue_tells)
        self.case.assertLessEqual(set(self.members("between teams")), {name for name, _ in moves})
        for name, now in moves:
            student = self.students[name]
            self.case.assertEqual(now, student.bound_for or "between teams")
            student.bound_for = "" if student.bound_for else OTHER[student.team]
            student.team = now
            self.seen[f"joined {now}"] += 1

    def judge_outcome(self, rows: list[list[str]], verdict: str) -> None:
        for name, *shown in rows:
            student = self.students[name]
            expected = student.money, student.mud, student.cleanliness, student.team
            self.case.assertEqual(shown, list(map(str, expected)))
        red, blue = self.members("Red"), self.members("Blue")
        armed = any(self.students[name].money or self.students[name].mud for name in red + blue)
        self.case.assertFalse(self.members("between teams") or (red and blue and armed))
        winner = "nobody" if len(red) == len(blue) else "Red" if len(red) > len(blue) else "Blue"
        self.case.assertEqual(verdict, f"Red {len(red)}, Blue {len(blue)}: {winner} wins.\n")


class Games(unittest.TestCase):
    def test_the_rules_hold_and_each_comes_into_play(self) -> None:
        seen = sum((Referee(self, first_game(seed)).seen for seed in SEEDS), Counter())
        for happening in "heard", "unheard", "left", "joined Red", "joined Blue":
            self.assertGreater(seen[happening], 0, happening)

    def test_one_seed_gives_one_game_in_each_mode_and_over_each_link(self) -> None:
        for link in "auto", "tcp":
            for red, blue in ("", ""), ("--immediate", "--immediate"), ("", "--immediate"):
                with self.subTest(link=link, red=red, blue=blue):
                    self.assertEqual(play(1, red, blue, link), first_game(1))

    def test_seeds_differ_in_their_outcome(self) -> None:
        tables = {first_game(seed)["Red"].split("\n\n")[-2] for seed in SEEDS}
        self.assertEqual(len(tables), len(SEEDS))

    def test_a_killed_team_leaves_nothing_in_the_way_of_the_next_game(self) -> None:
        with start(PROGRAM, FED, "red") as lonely:
            try:
                self.assertEqual(lonely.stdout.readline(), "Red has joined, and waits for Blue.\n")
                twin = run(PROGRAM, FED, "red")
            finally:
                lonely.kill()
        self.assertEqual(twin.returncode, 1)
        self.assertIn("Red", twin.stderr)
        self.assertEqual(play(1), first_game(1))

    def test_wrong_use(self) -> None:
        for arguments in [], [FED], [FED, "green"], [FED, "red", "--seed=x"], [FED, "red", "--fast"]:
            result = run(PROGRAM, *arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn("Usage", result.stderr)
        result = run(PROGRAM, "missing.fed", "red")
        self.assertEqual(result.returncode, 1)
        self.assertIn("missing.fed", result.stderr)

    def test_the_fom_is_sound(self) -> None:
        result = run(WEFT, "fom", "check", FED)
        self.assertEqual(result.returncode, 0, result.stdout)


class Guide(unittest.TestCase):
    def excerpts(self, language: str) -> list[str]:
        found = re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
        self.assertTrue(found)
        return found

    def test_the_code_is_the_examples(self) -> None:
        source = " ".join(word for path in SOURCES.iterdir() for word in path.read_text().split())
        for excerpt in self.excerpts("c") + self.excerpts("lisp"):
            self.assertTrue(" ".join(excerpt.split()) in source, excerpt)

    def test_the_output_is_the_games(self) -> None:
        for excerpt in self.excerpts("text"):
            for passage in excerpt.split("...\n"):
                self.assertTrue(passage in first_game(1)["Red"], passage)


if __name__ == "__main__":
    unittest.main()
