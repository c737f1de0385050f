"""Makes the sidebar from the first page's own links, so that the list of pages is written once."""

import re
from pathlib import Path
from typing import Any


def add_sidebar(app: Any, name: str, source: list[str]) -> None:
    if name != app.config.root_doc:
        return
    listed: set[str] = set()
    for caption, section in re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", source[0], re.MULTILINE):
        pages = [page for page in dict.fromkeys(re.findall(r"\]\(([\w./-]+)\.md\)", section)) if page not in listed]
        listed.update(pages)
        source[0] += "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```\n"])


def add_front_page(app: Any, failure: Exception | None) -> None:
    """A server looks for index.html at the top."""
    if failure is None and app.builder.format == "html":
        first = f"{app.config.root_doc}.html"
        page = f'<!doctype html><meta http-equiv="refresh" content="0; url={first}"><a href="{first}">The manual</a>\n'
        Path(app.outdir, "index.html").write_text(page)


def setup(app: Any) -> None:
    app.connect("source-read", add_sidebar)
    app.connect("build-finished", add_front_page)
