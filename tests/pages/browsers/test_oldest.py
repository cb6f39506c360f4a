"""The oldest browsers that the manual names can't be run here, so the pages are searched for what they lack."""

import re
from pathlib import Path

STATIC = Path(__file__).parents[3] / "api" / "static"
# In Safari 16.0, Chrome 108 or Firefox 121. Any of these stops a script, or loses a style, without a word.
TOO_NEW = {
    ".js": r"\.to(Sorted|Reversed|Spliced)\(|\.(groupBy|withResolvers|fromAsync|canParse|checkVisibility|showPopover)\("
    r"|\.(union|intersection|difference|isSubsetOf)\(|\.(keys|values|entries)\(\)\.(map|filter|find|some|toArray)\("
    r"|AbortSignal\.any\(|URL\.parse\(|\(\?<[=!]|\bstatic \{|OffscreenCanvas|CompressionStream|randomUUID\(",
    ".css": r"color-mix\(|light-dark\(|\bsubgrid\b|@scope|@starting-style|@media \(width|(?m:^\s*&)|[0-9]r?lh\b",
}


def test_no_page_uses_what_the_oldest_browsers_lack():
    files = [path for suffix in TOO_NEW for path in STATIC.rglob(f"*{suffix}")]
    found = {path.name: re.search(TOO_NEW[path.suffix], path.read_text("utf-8")) for path in files}
    assert (len(files) > 50, {name: used[0] for name, used in found.items() if used}) == (True, {})
