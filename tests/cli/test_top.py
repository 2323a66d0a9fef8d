"""`weft top`, in a pipe and on a terminal."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import termios
import unittest

from record.support import PATIENCE_S, WEFT, Case, cargo


class Top(Case):
    def federates(self, *arguments: str) -> dict[str, dict]:
        (federation,) = json.loads(self.weft("top", "--json", *arguments))["federations"]
        return {each["name"]: each for each in federation["federates"]}

    def assert_has(self, federate: dict, **expected: object) -> None:
        self.assertEqual({key: federate[key] for key in expected}, expected)

    def test_starts_no_coordinator(self) -> None:
        for _ in range(2):
            self.assertIn("no coordinator is running", self.weft("top", status=1))
        self.assertIn("above zero", self.weft("top", "--interval", "0", status=2))

    def test_times_queues_and_a_pause(self) -> None:
        alice, bob = (self.puppet(name, time_kind="integer") for name in ("alice", "bob"))
        alice.do("lead 2", "publish Ship Cargo")
        alice.hear("granted")
        bob.do("constrain", "subscribe Ship Cargo", "ask 9")
        alice.register("Ship", "Argo")
        alice.do("advance 3", f"flood 4 Argo 20 - {cargo(1)}")
        seen = self.federates("Sea")
        self.assert_has(
            seen["alice"], time=3, lookahead=2, state="granted", regulating=True, owned_instances=1
        )
        self.assert_has(
            seen["alice"], type="puppet", host=os.uname().nodename, updates_sent={"total": 4, "per_second": 0}
        )
        self.assert_has(
            seen["bob"], galt=5, state="advancing", requested=9, waits_for="alice", constrained=True
        )
        self.assert_has(seen["bob"], links={"shm": 1, "tcp": 0, "relay": 0}, owned_instances=0)
        self.assertEqual(seen["bob"]["time_stamp_queue"]["messages"], 4)
        self.assertEqual(seen["bob"]["receive_order_queue"], {"messages": 0, "bytes": 0})
        alice.do("register Ship")
        alice.pause()
        self.assertRegex(
            self.weft("top"),
            r"Sea: 2 federates, 2 instances\n.*\nalice .* not answering .* 2 .*\nbob .* to 9 ",
        )
        alice.resume()
        self.assertEqual(self.federates()["alice"]["state"], "granted")
        self.assertIn('no federation "Land"', self.weft("top", "Land", status=1))

    def test_rates_and_save_phases(self) -> None:
        alice, bob = self.puppet("alice"), self.puppet("bob")
        bob.do("listen Hail", "dawdle")
        top = self.start(WEFT, "top", "--json", "--interval", "0.05")

        def next_look() -> list[dict]:
            return json.loads(top.stdout.readline())["federations"][0]["federates"]

        next_look()
        alice.do("send Hail - - Words=00")
        while not (flow := next_look()[1]["interactions_received"])["total"]:
            self.assertEqual(flow["per_second"], 0)
        self.assertTrue(0 < flow["per_second"] <= 20, flow)
        alice.do("save noon -")
        while [each["save_phase"] for each in next_look()] != ["saved", "instructed"]:
            pass

    def test_a_coordinator_elsewhere(self) -> None:
        self.weft("serve", "--init", "--address", "127.0.0.1", "--dir", "keys")
        server = self.start(
            WEFT, "serve", "--dir", "keys", "--listen", "127.0.0.1:0", "--domain", f"top-{os.getpid()}"
        )
        port = re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1]
        settings = f"file={self.folder}/keys/settings address=127.0.0.1:{port} link=tcp"
        own, self.environment["WEFT_SETTINGS"] = self.environment["WEFT_SETTINGS"], settings
        alice, _bob = self.puppet("alice"), self.puppet("bob")
        alice.do("point go")
        self.environment["WEFT_SETTINGS"] = own
        self.assertEqual(
            self.federates("--settings", settings)["bob"]["links"], {"shm": 0, "tcp": 1, "relay": 0}
        )
        self.assertIn('"go" waits for "bob"', self.weft("why", "--settings", settings))

    def test_the_screen_fits_and_is_given_back(self) -> None:
        self.puppet("evil\033[2J船")
        for leave in "q", signal.SIGINT:
            keyboard, terminal = self.open_terminal(10, 50)
            modes = termios.tcgetattr(terminal)
            top = self.start(WEFT, "top", stdin=terminal, stdout=terminal)
            screen = self.read_until(keyboard, b"\033[J")
            self.assertNotEqual(termios.tcgetattr(terminal), modes)
            lines = re.sub(r"\033\[[?\d]*[a-zA-Z]", "", screen).splitlines()
            self.assertRegex(lines[2], r"^evil\?\[2J船 .*granted")
            self.assertLess(max(map(len, lines)), 50)
            if leave == "q":
                os.write(keyboard, b"q")
            else:
                top.send_signal(leave)
            self.read_until(keyboard, b"\033[?25h\033[?1049l")
            self.assertEqual(top.wait(PATIENCE_S), 0)
            self.assertEqual(termios.tcgetattr(terminal), modes)

    def test_says_what_a_short_screen_leaves_out(self) -> None:
        for name in "alice", "bob", "carol":
            self.puppet(name)
        keyboard, terminal = self.open_terminal(4, 80)
        self.start(WEFT, "top", stdin=terminal, stdout=terminal)
        lines = self.read_until(keyboard, b"\033[J").split("\n")
        self.assertEqual(len(lines), 4)
        self.assertIn("2 more lines", lines[3])

    def open_terminal(self, rows: int, columns: int) -> tuple[int, int]:
        self.environment["TERM"] = "xterm"
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        return keyboard, terminal

    def read_until(self, descriptor: int, end: bytes) -> str:
        text = b""
        while end not in text:
            self.assertTrue(select.select([descriptor], [], [], PATIENCE_S)[0], text)
            text += os.read(descriptor, 4096)
        return text[: text.index(end)].decode()


if __name__ == "__main__":
    unittest.main()
