"""Each link between the project's pages leads to a file, and to a heading that is there."""
# RUN: %python %s %project
import re
import sys
from pathlib import Path


def anchors_of(page):
    headings = re.findall("^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


project = Path(sys.argv[1])
pages = [project / "README.md", *project.glob("docs/*.md"), *project.glob("examples/*/*.md")]
links = [(page, *link) for page in pages
         for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())]
assert len(links) > 50
broken = []
for page, name, anchor in links:
    target = page.parent / name if name else page
    if not target.exists() or (anchor and anchor not in anchors_of(target)):
        broken.append(f"{page.name}: {name}#{anchor}")
assert not broken, broken
