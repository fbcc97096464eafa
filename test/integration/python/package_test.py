"""The package's own files, its tools, and the Python in the manual."""

import re
import sys
import tomllib
import unittest
from pathlib import Path

from support import ROOT, run_script

import reprise

PACKAGE = Path(reprise.__file__).parent


def tool(function, *arguments):
    script = f"sys.argv[1:] = {arguments!r}; _tools.{function}()"
    return run_script(script, prelude="import sys; from reprise import _tools; ")


class Package(unittest.TestCase):
    def test_its_version_is_the_wheels(self):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        self.assertEqual(reprise.__version__, project["version"])

    def test_it_holds_no_link_and_its_tools_use_its_libraries(self):
        self.assertEqual([path for path in PACKAGE.rglob("*") if path.is_symlink()], [])
        self.assertIn(f"{PACKAGE}/lib/libur_adapter_opencl.so.0", tool("urinfo").stdout)
        maps = tool("run", "cat", "/proc/self/maps").stdout
        self.assertIn(f"{PACKAGE}/lib/libur_loader.so.0", maps)

    def test_a_program_under_reprise_run_ignores_no_signal_of_pythons(self):
        status = tool("run", "cat", "/proc/self/status").stdout
        self.assertEqual(int(re.search(r"SigIgn:\s*(\w+)", status)[1], 16) & 1 << 12, 0)

    def test_importing_it_leaves_the_stock_loaders_name_free(self):
        script = "import ctypes, os; ctypes.CDLL('libur_loader.so.0', os.RTLD_NOLOAD)"
        self.assertIn("OSError", run_script(script).stderr)

    def test_it_works_under_reprise_run(self):
        script = "from support import *; print(ints(4).to_numpy())"
        self.assertEqual(tool("run", sys.executable, "-B", "-c", script).stdout, "[4]\n")


class Manual(unittest.TestCase):
    def blocks(self, page):
        return re.findall(r"^```python\n(.*?)^```$", (ROOT / page).read_text(), re.M | re.S)

    def assert_prints_its_comments(self, script):
        expected = "".join(f"{text}\n" for text in re.findall(r"print\(.*\) +# (.*)", script))
        done = run_script(script, prelude="")
        self.assertNotEqual(expected, "")
        self.assertEqual((done.stdout, done.stderr), (expected, ""))

    def test_the_readme_records_updates_and_replays_in_15_lines(self):
        (block,) = self.blocks("README.md")
        self.assertLessEqual(len(block.splitlines()), 15)
        self.assert_prints_its_comments(block)

    def test_the_guide_runs(self):
        blocks = [each for each in self.blocks("docs/python.md") if "dpnp" not in each]
        self.assert_prints_its_comments("".join(blocks))
