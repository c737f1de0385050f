"""Follow pages of the manual as a reader would, each in an empty folder under the current one.

A fenced block whose first line is a comment with a name is saved as that file. The commands of a console block are
run, and must print what the page shows. There "..." stands for any text, and a decimal's last digits may differ a
little. Every picture on the page must be a file that its commands have drawn.
"""

import argparse
import re
import shutil
import subprocess
from decimal import Decimal
from pathlib import Path

DECIMAL = r"(\d+\.\d+(?:e[-+]\d+)?)"
#: What a page may use that a build or a machine may lack, and a command that succeeds if it is there.
NEEDS = {
    "julia.py check": "trifid devices | grep -q ^check",
    "trifid grid": "trifid --help | grep -q ' grid '",
    "opencl": "trifid devices | grep -q ^opencl:0",
}


def shell(command: str, folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["sh", "-c", command], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )


def is_as_shown(printed: str, shown: str) -> bool:
    parts = re.split(DECIMAL, " ".join(shown.split()))
    words = [".*".join(re.escape(part) for part in re.split(r" ?\.\.\. ?", between)) for between in parts[::2]]
    found = re.fullmatch(r"(\d+(?:\.\d+)?(?:e[-+]\d+)?)".join(words), " ".join(printed.split()))
    pairs = zip(map(Decimal, parts[1::2]), map(Decimal, found.groups()), strict=True) if found else ()
    return bool(found) and all(abs(got - wanted) <= max(last_place(wanted), wanted / 1000) for wanted, got in pairs)


def last_place(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def follow(page: Path, folder: Path, redraws: bool) -> None:
    text, commands = page.read_text(), 0
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
    for word, probe in NEEDS.items():
        if any(word in block for _, block in blocks) and shell(probe, folder).returncode != 0:
            print(f"SKIP: {page.name} needs {word}")
            return
    for language, block in blocks:
        if language != "console":
            (folder / block.split()[1]).write_text(block)
            continue
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            printed = shell(command, folder).stdout
            print(f"$ {command}\n{printed}", end="", flush=True)
            assert is_as_shown(printed, shown), f"{page.name} shows:\n{shown}"
            commands += 1
    assert commands == len(re.findall(r"^\$ ", text, re.MULTILINE)) > 0, f"the commands of {page.name} were not found"
    pictures = re.findall(r"!\[[^]]*\]\(([^)]*)\)", text)
    assert pictures or page.parent.name != "tasks", f"{page.name} has no picture"
    for picture in pictures:
        drawn, kept = folder / Path(picture).name, page.parent / picture
        assert drawn.exists(), f"the commands of {page.name} do not draw {drawn.name}"
        if redraws:
            shutil.copyfile(drawn, kept)
        assert kept.exists(), f"{kept} is missing; 'make pictures' draws it"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--redraw", action="store_true", help="replace the pages' pictures")
    parser.add_argument("pages", nargs="+", type=Path)
    arguments = parser.parse_args()
    for page in arguments.pages:
        Path(page.stem).mkdir()
        follow(page, Path(page.stem), arguments.redraw)


if __name__ == "__main__":
    main()
