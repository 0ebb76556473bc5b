"""The manual's links lead somewhere, both on a code host and in rustdoc."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LIB = ROOT / "host/lib.rs"
INLINE_LINK = r"\]\(([^)\s]+)\)"
DEFINITION = r"^\[(\S+)\]: (\S+)$"

pytestmark = pytest.mark.skipif(not LIB.exists(), reason="a bundle has only some of the pages")


def without_code_blocks(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def prose(page: Path) -> str:
    return re.sub(r"`[^`]*`", "", without_code_blocks(page))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_name_files_and_headings_that_exist():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = prose(page)
        defined = dict(re.findall(DEFINITION, text, re.MULTILINE))
        assert set(re.findall(r"\[(\w+\.md[^\]]*)\](?![(\[])", text)) <= set(defined), page.name
        for target in [*re.findall(INLINE_LINK, text), *defined.values()]:
            if "://" not in target:
                file, _, anchor = target.partition("#")
                linked = page.parent / file if file else page
                assert linked.exists() and (not anchor or anchor in anchors(linked)), (page.name, target)


def test_pages_in_rustdoc_are_packaged_and_link_to_modules():
    source, manifest = LIB.read_text(encoding="utf-8"), (ROOT / "Cargo.toml").read_text(encoding="utf-8")
    names = re.findall(r"\w+", " ".join(re.findall(r"pages!\((.*?)\)", source, re.DOTALL)))
    redirected = set(re.findall(r"/// \[(\S+)\]: crate::guide", source))
    assert names
    for name in names:
        text = prose(ROOT / f"docs/{name}.md")
        assert f'"/docs/{name}.md"' in manifest
        assert all(link.startswith("#") or "://" in link for link in re.findall(INLINE_LINK, text)), name
        assert {label for label, _ in re.findall(DEFINITION, text, re.MULTILINE)} <= redirected, name
