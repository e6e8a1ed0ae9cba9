"""The README and the docs against the product."""
import re
import shlex

from harness import ROOT, tensorvet

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readme_shows_real_output():
    command, output = re.search(r"```console\n\$ (.*)\n((?s:.*?))```", (ROOT / "README.md").read_text()).groups()
    assert tensorvet(*shlex.split(command)[1:], cwd=ROOT).stdout == output


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or anchor and anchor not in anchors(target):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
