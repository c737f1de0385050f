"""Fills the Python reference from the package. Its docstrings are plain text, written for help()."""

import re
from typing import Any

import trifid

MODULES = ["trifid.cosmology", "trifid.speclines", "trifid.jax", "trifid.torch", "trifid.compat.astropy"]
#: Such as "range, step: in the axis's unit".
TERMS = re.compile(r"(\w+(?:, \w+)*): (.*)")


def add_reference(app: Any, name: str, source: list[str]) -> None:
    if name != "doc/python-reference":
        return
    members = {name: getattr(trifid, name) for name in trifid.__all__}
    classes = {name: one for name, one in members.items() if isinstance(one, type)}
    errors = [name for name, one in classes.items() if issubclass(one, Exception)]
    sections = {
        "Functions": [
            f".. autofunction:: trifid.{name}" for name, one in members.items() if callable(one) and name not in classes
        ],
        "Classes": [f".. autoclass:: trifid.{name}\n   :members:" for name in classes if name not in errors],
        "Errors and warnings": [f".. autoexception:: trifid.{name}\n   :show-inheritance:" for name in errors],
        **{module: [f".. automodule:: {module}\n   :members:"] for module in MODULES},
    }
    for title, directives in sections.items():
        source[0] += f"\n## {title}\n\n```{{eval-rst}}\n" + "\n\n".join(directives) + "\n```\n"


def as_markup(app: Any, kind: str, name: str, value: Any, options: Any, lines: list[str]) -> None:
    """Lines that describe arguments become a list, and all but `code` is taken literally."""
    marked = []
    for line in lines:
        parts = line.strip().split("`")
        parts[::2] = [re.sub(r"([*|\\]|_\b)", r"\\\1", part) for part in parts[::2]]
        words = re.sub(r"`(?=s\b)", r"`\\ ", "`".join(parts))  # as in `Frame`s
        if found := TERMS.fullmatch(words):
            marked += ["", f"- **{found[1]}**: {found[2]}"]
        elif words and marked and marked[-1].startswith("- "):
            marked[-1] += f" {words}"
        else:
            marked.append(words)
    lines[:] = [*marked, ""]


def setup(app: Any) -> None:
    app.connect("source-read", add_reference)
    app.connect("autodoc-process-docstring", as_markup)
