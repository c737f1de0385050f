"""Fills the C reference from the public headers.

A header begins with a comment. After that, a comment describes the declarations that follow it, up to the next comment
or empty line.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PIECE = re.compile(
    r"^/\*(?P<comment>.*?)\*/"
    r"|^TRIFID_API (?P<function>[^;]*);"
    r"|^(?P<type>(?:typedef|enum)[^;{]*(?:\{.*?\}[^;{}\n]*)?;)",
    re.DOTALL | re.MULTILINE,
)


def prose(comment: str) -> str:
    """As Markdown. Lines that the comment indents stay as they are."""
    paragraphs: list[str] = []
    was_indented = False
    for line in re.sub(r"^ \*", "", comment.rstrip(), flags=re.MULTILINE).split("\n"):
        is_indented, parts = line.startswith("    "), line.strip().split("`")
        parts[::2] = [re.sub(r"([*_<\[\\])", r"\\\1", part) for part in parts[::2]]
        paragraphs += [""] * (is_indented != was_indented) + [line[1:] if is_indented else "`".join(parts)]
        was_indented = is_indented
    return "\n".join(paragraphs)


def entry(comment: str, functions: list[str], types: list[str]) -> str:
    """Declarations that share a comment."""
    names = [found[1] for one in types if (found := re.search(r"typedef.*\b(trifid_\w+)(?:;$|\)\()", one, re.DOTALL))]
    body = "\n\n".join([prose(comment), *(f"```c\n{one}\n```" for one in types)])
    headings = [("type", name) for name in names] + [("function", one) for one in functions]
    if not headings:
        return body
    bodies = [""] * (len(headings) - 1) + [body]
    return "\n\n".join(
        f"````{{c:{kind}}} {heading}\n\n{own}\n````" for (kind, heading), own in zip(headings, bodies, strict=True)
    )


def entries(header: str) -> Iterator[str]:
    functions: list[str] = []
    types: list[str] = []
    comment, end = "", 0
    for piece in PIECE.finditer(header):
        if piece["comment"] or "\n\n" in header[end : piece.start()]:
            yield entry(comment, functions, types)
            comment, functions, types = piece["comment"] or "", [], []
        end = piece.end()
        if piece["function"]:
            functions.append(" ".join(piece["function"].split()))
        elif piece["type"]:
            types.append(piece["type"])
    yield entry(comment, functions, types)


def add_reference(app: Any, name: str, source: list[str]) -> None:
    if name != "doc/c-reference":
        return
    paths = Path(app.srcdir, "lib/include/trifid").glob("*.h")
    for path in sorted(paths, key=lambda one: (one.name != "core.h", one.name)):
        header = path.read_text()
        declared = len(re.findall(r"^TRIFID_API ", header, re.MULTILINE))
        if declared != sum(1 for piece in PIECE.finditer(header) if piece["function"]):
            raise ValueError(f"some functions of {path} were not found")
        if declared > 0:
            source[0] += "\n\n".join([f"\n## {path.name}", *entries(header)]) + "\n"


def setup(app: Any) -> None:
    app.connect("source-read", add_reference)
