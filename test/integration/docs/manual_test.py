"""Checks the manual against itself and against the sources."""

import functools
import re
import unittest

from extract import ROOT, blocks

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(), flags=re.M | re.S)


@functools.cache
def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\(([^):]+)\)", prose(page)):
        file, _, anchor = target.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


class Manual(unittest.TestCase):
    def test_links_lead_somewhere(self):
        broken = [
            f"{page.name}: {file.name}#{anchor}"
            for page in PAGES
            for file, anchor in links(page)
            if not file.exists() or (anchor and anchor not in anchors(file))
        ]
        self.assertEqual(broken, [])

    def test_each_page_is_in_an_index(self):
        indexes = [page for page in PAGES if page.name == "README.md"]
        listed = {file for index in indexes for file, _ in links(index)}
        self.assertEqual([page for page in PAGES[1:] if page not in listed], [])

    def test_each_block_of_c_is_compiled(self):
        programs = "".join(file.read_text() for file in ROOT.glob("test/integration/docs/*.c*"))
        included = set(re.findall(r'#include "(.+\.inc)"', programs))
        self.assertEqual({name for name, _ in blocks()}, included)

    def test_the_readmes_cpp_has_at_most_15_lines(self):
        # The block has a #line before it.
        self.assertLessEqual(len(dict(blocks())["README_1.inc"].splitlines()) - 1, 15)

    def test_the_table_of_settings_matches_the_sources(self):
        sources = "".join(file.read_text() for file in ROOT.glob("source/**/*.[ch]pp"))
        documented = (ROOT / "docs/settings.md").read_text()
        self.assertEqual(
            set(re.findall(r'"(REPRISE_\w+)"', sources)),
            set(re.findall(r"`(REPRISE_\w+)`", documented)),
        )


if __name__ == "__main__":
    unittest.main()
