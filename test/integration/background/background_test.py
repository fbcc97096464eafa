"""background_test.py REPRISE_RUN CLIENT MODULE: the compiler, from a process's start to its end."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUN, CLIENT, MODULE = sys.argv[1:4]


class Background(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_client(self, mode, *options, status=0, **settings):
        command = [RUN, *options, CLIENT, MODULE, mode]
        result = subprocess.run(
            command, env=os.environ | settings, capture_output=True, text=True, timeout=100
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_a_buffer_that_keeps_running_gets_its_join_and_shows_it(self):
        trace = self.folder / "trace.json"
        result = self.run_client("settle", "--report", "--trace", trace)
        exported, dot, _ = result.stdout.split("\f")
        fused, mirror = json.loads(exported)["commands"]
        self.assertEqual(
            [fused[key] for key in ("compiled", "joins", "name", "kernel")],
            ["fused", [0, 1], 'first "step"\n', "step"],
        )
        self.assertEqual((mirror["after"], "compiled" in mirror), ([0], False))
        self.assertIn("fused 0-1", dot)

        events = json.loads(trace.read_text())
        events = events["traceEvents"] if isinstance(events, dict) else events
        slices = [event for event in events if event["name"] == "command buffer 1"]
        joins = [event.get("args", {}).get("joins") for event in slices]
        self.assertEqual((joins[0], joins[-1]), (None, "0-1 fused"))

        lines = result.stderr.splitlines()
        self.assertEqual(lines[:2], ["Reprise: command buffer 1", "3 commands run as 2."])
        self.assertRegex(lines[2], r"^0-1: fused: first .*, and 1 more$")
        self.assertIn(
            "a work-item of command 2 may read, through argument 0, "
            "what another work-item of command 0 writes",
            lines[3],
        )
        self.assertIn("too much to do for one work-group", lines[3])
        self.assertEqual(lines[4:], ["2: mirror"])

    def test_a_short_run_builds_nothing_and_the_report_says_how_to(self):
        result = self.run_client("once", "--report", UR_LOG_OPENCL="level:info")
        self.assertNotIn("building", result.stderr)
        self.assertIn("3 commands run as 3.", result.stderr)
        self.assertIn(
            "has not run for long enough to earn a build; REPRISE_COMPILE=wait", result.stderr
        )

    def test_wait_builds_before_the_first_submission_and_a_second_process_loads_that(self):
        settings = {
            "REPRISE_COMPILE": " Wait\r\n",
            "REPRISE_CACHE": "on",
            "REPRISE_CACHE_DIR": str(self.folder),
            "UR_LOG_OPENCL": "level:info",
        }
        first, second = (self.run_client("once", "--report", **settings) for _ in range(2))
        for result in first, second:
            self.assertIn("3 commands run as 2.", result.stderr)
        self.assertIn("program cache: stored", first.stderr)
        self.assertNotIn("program cache: stored", second.stderr)

    def test_off_joins_nothing(self):
        result = self.run_client("once", "--report", REPRISE_COMPILE="off")
        self.assertRegex(
            result.stderr, "Nothing is joined: the compiler is off for .*=on turns it on"
        )

    def test_a_setting_that_is_not_understood_is_refused(self):
        for name in "REPRISE_COMPILE", "REPRISE_REPORT":
            result = self.run_client("once", status=1, **{name: "yes"})
            self.assertIn(f'Reprise: {name} is "yes"; it must be one of', result.stderr)

    def test_one_and_zero_stand_for_on_and_off(self):
        result = self.run_client("once", REPRISE_REPORT="1", REPRISE_COMPILE=" 0")
        self.assertIn("Nothing is joined: the compiler is off", result.stderr)

    def test_a_size_that_is_not_understood_is_told_on_stderr(self):
        result = self.run_client("once", status=1, REPRISE_CACHE="on", REPRISE_CACHE_SIZE="1,5G")
        self.assertIn('Reprise: REPRISE_CACHE_SIZE is "1,5G"; it must be a size', result.stderr)

    def test_an_exit_during_a_build_is_clean(self):
        self.assertEqual(self.run_client("exit").stderr, "")

    def test_a_build_keeps_nothing_beyond_the_last_release(self):
        self.assertEqual(self.run_client("release").stdout, "the context has gone\n")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[4:])
