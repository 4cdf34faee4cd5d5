"""Every link of the manual leads to a file and a heading, and the README lists every page."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def faults():
    readme, pages = ROOT / "README.md", sorted(ROOT.glob("docs/*.md"))
    for page in (readme, ROOT / "CHANGELOG.md", *pages):
        for target, anchor in links(page):
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.name}: there is no {target}#{anchor}"
    for page in set(pages) - {target for target, _ in links(readme)}:
        yield f"README.md does not lead to {page.name}"


sys.exit("\n".join(faults()) or 0)
