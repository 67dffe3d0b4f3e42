"""Check every view on a laptop's screen: where its picture starts, and what axe-core finds.

    npm install axe-core
    python -m benchmarks.screens node_modules/axe-core/axe.min.js [PAGE ...]

It prints a line for each view, then each serious or critical fault, in the light or the dark theme.
The exit status is 1 if a picture starts in the lower half of the screen, or if there is a fault.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.driver import Server, chromium, open_view, settle, view_names
from pages.ui.menu import TITLES

WIDTH, HEIGHT = 1366, 768
# A view with no picture has a table or quotations in its place. A form has no finding.
_PICTURE_TOP = """() => {
  const finding = document.querySelector(".st-key-finding")?.parentElement;
  const picture = document.querySelector(".st-key-picture-0") ?? finding?.nextElementSibling;
  const scrolled = document.querySelector("[data-testid=stMain]")?.scrollTop ?? 0;
  return picture && Math.round(picture.getBoundingClientRect().top + scrolled);
}"""
_FAULTS = """async (only) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], runOnly: only ?? undefined });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const named = (node) => `${node.html.slice(0, 150)} ${node.any[0]?.message ?? ""}`;
  return serious.flatMap(({ id, nodes }) => nodes.map((node) => [id, named(node)]));
}"""


def views(page: Page, url: str, names: list[str]) -> Iterator[str]:
    """Open each view of these pages in turn, and give its name."""
    for name in names:
        page.goto(f"{url}/{'' if name == 'start' else name}")
        settle(page)
        for view in view_names(page) or [""]:
            if view:
                open_view(page, view)
                settle(page)
            yield f"/{name} {view}"


def faults(page: Page, axe: Path) -> Iterator[tuple[str, str]]:
    """Each broken rule, with the element. Only contrast depends on the theme."""
    if not page.evaluate("Boolean(window.axe)"):
        page.add_script_tag(path=axe)
    page.mouse.move(0, 0)
    for theme, only in ("dark", ["color-contrast"]), ("light", None):
        page.emulate_media(color_scheme=theme)
        page.wait_for_timeout(500)
        settle(page)
        for rule, element in page.evaluate(_FAULTS, only):
            yield f"{rule} ({theme})", element


def main(axe: str, *names: str) -> int:
    low, found = [], defaultdict(dict)
    with (
        tempfile.TemporaryDirectory() as data,
        Server(Path(data)) as server,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.set_default_timeout(120_000)
        for view in views(page, server.url, list(names or [*TITLES, "corpus?corpus=lee"])):
            top, broken = page.evaluate(_PICTURE_TOP), list(faults(page, Path(axe)))
            print(f"{view}: picture at {top} px, {len(broken)} faults", flush=True)
            if top and top > HEIGHT / 2:
                low.append(view)
            for rule, element in broken:
                found[rule].setdefault(view, element)
    for rule, examples in found.items():
        print(rule, *(f"  {view}: {element}" for view, element in examples.items()), sep="\n")
    print(f"Pictures that start in the lower half: {', '.join(low) or 'none'}")
    return int(bool(low or found))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
