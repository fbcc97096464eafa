"""Writes each block of C or C++ in the manual to FOLDER/<page>_<n>.inc."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def blocks():
    """Gives each block's name, and its text with a #line that leads back to the page."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text()
        found = re.finditer(r"^```c(?:pp)?\n(.*?)^```$", text, re.M | re.S)
        for number, block in enumerate(found, 1):
            line = text.count("\n", 0, block.start(1)) + 1
            yield f"{page.stem}_{number}.inc", f'#line {line} "{page}"\n{block[1]}'


if __name__ == "__main__":
    for name, code in blocks():
        Path(sys.argv[1], name).write_text(code)
