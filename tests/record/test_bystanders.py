"""The recorder and the replayer among saves, restores, directed interactions and the MOM."""

import subprocess
import unittest

from support import WEFT, Case, Puppet, cargo, until


class Bystanders(Case):
    def record_steps(self, *stamps: int) -> None:
        ship = self.puppet("alice")
        recorder = self.recorder()
        ship.do("publish Ship Cargo", "regulate")
        ship.synchronize()
        ship.register("Ship", "Argo")
        ship.do(*(f"update Argo {stamp} - {cargo(stamp)}" for stamp in stamps))
        ship.leave()
        self.finish(recorder)

    def replay_to(self, watcher: Puppet) -> None:
        watcher.do("subscribe Ship Cargo", "constrain")
        self.replayer = self.start(WEFT, "replay", "run.db", "--sync", "go", "--name", "past")
        watcher.achieve("go")

    def test_the_recorder_follows_a_restore(self) -> None:
        ship = self.puppet("alice")
        recorder = self.recorder()
        ship.do("publish Ship Cargo", "publish Tug Cargo")
        ship.synchronize()
        ship.register("Ship", "Argo")
        ship.do("save noon -")
        ship.hear("saved")
        ship.do("delete Argo - -")
        ship.register("Ship", "Theo")
        ship.do("restore noon")
        ship.hear("restored")
        ship.hear("provide Argo")
        ship.do(f"update Argo - - {cargo(1)}")
        ship.register("Tug", "Hero")  # with the handle that Theo had
        ship.do(f"update Hero - - {cargo(2)}")
        ship.leave()
        self.finish(recorder)
        rows = [row for row in self.rows() if "class" in row]
        story = [f"{row['kind']} {row['instance']}" for row in rows]
        before = ["discover Argo", "remove Argo", "discover Theo", "remove Theo"]
        self.assertEqual(story[:4], before)
        # An update and another instance's discovery take different paths, so either may come first.
        for name in ("Argo", "Hero"):
            after = [line for line in story[4:8] if line.endswith(name)]
            self.assertEqual(after, [f"discover {name}", f"update {name}"])
        self.assertEqual((rows[3]["label"], rows[7]["sender"]), ("noon", "alice"))
        self.assertIn("Played 10", self.weft("replay", "run.db", "--fast"))

    def test_the_replayer_goes_back_to_where_a_save_was_made(self) -> None:
        self.record_steps(1, 2, 3)
        self.query("UPDATE events SET wall_ns = wall_ns + 1000000000 WHERE time >= 2")
        self.query("UPDATE events SET wall_ns = wall_ns + 1000000000000 WHERE time = 3 OR kind = 'remove'")
        watcher = self.puppet("bob")
        self.replay_to(watcher)
        watcher.do("advance 1.5")
        watcher.hear(f"reflect ordered 1 {1:016x}")
        watcher.do("save noon -")
        watcher.hear("saved")
        for again in True, False:
            watcher.do("advance 2.5")
            watcher.hear(f"reflect ordered 2 {2:016x}")
            if again:
                watcher.do("restore noon")
                watcher.hear("restored")
        self.assertEqual(
            [line for line in watcher.heard if line.startswith(("re", "dis")) and line != "restoring"],
            ["discover Argo"],
        )

        self.replayer.terminate()
        self.finish(self.replayer)
        self.replayer = self.start(WEFT, "replay", "run.db", "--from-time", "3", "--wait-for", "2")
        until(lambda: "weft-replayer" in self.weft("top"))
        watcher.do("restore noon")
        watcher.hear("restored")
        self.assertIn("not saved during this replay", self.finish(self.replayer, 1))

    def test_a_recorder_joins_after_a_save_that_is_under_way(self) -> None:
        ship = self.puppet("alice")
        ship.do("dawdle", "save noon -")
        ship.hear("saving")
        recorder = self.start(WEFT, "record", "Sea", "run.db", "--for", "0.01")
        self.assertRaises(subprocess.TimeoutExpired, recorder.wait, 0.3)
        ship.do("begin", "complete")
        self.finish(recorder)

    def test_directed_interactions(self) -> None:
        alice = self.puppet("alice", "radio.xml")
        recorder = self.recorder()
        alice.do("publish Buoy Tone")
        alice.synchronize()
        alice.register("Buoy", "Bell")
        alice.do("direct Buoy Ping Bell")
        alice.leave()
        self.finish(recorder)
        self.assertEqual([row[:2] for row in self.story()][1], ("interaction", "Bell"))
        bob = self.puppet("bob", "radio.xml")
        bob.do("subscribe Buoy Tone", "overhear Buoy Ping")
        self.weft("replay", "run.db", "--fast")
        bob.hear("directed Bell")

    def test_the_mom_is_recorded_if_asked_for_and_never_played(self) -> None:
        ship = self.puppet("alice")
        recorders = self.recorder("--mom"), self.recorder("--class", "HLAobjectRoot", file="root.db")
        ship.do("publish Ship Cargo")
        ship.synchronize()
        ship.register("Ship", "Argo")

        def names() -> set[str]:
            return {row.get("values", {}).get("HLAfederateName") for row in self.rows()}

        until(lambda: "alice" in names())
        ship.leave()
        for recorder in recorders:
            self.finish(recorder)
        rows = self.rows()
        self.assertEqual([row["undecoded"] for row in rows if "undecoded" in row], [])
        self.assertIn("Sea", [row.get("values", {}).get("HLAfederationName") for row in rows])
        self.assertTrue(
            [row for row in rows if row["kind"] == "remove" and row["class"].endswith("HLAfederate")]
        )
        self.assertEqual(
            [row[:2] for row in self.story(file="root.db")], [("discover", "Argo"), ("remove", "Argo")]
        )
        self.assertIn("Played 2", self.weft("replay", "run.db", "--fast"))


if __name__ == "__main__":
    unittest.main()
