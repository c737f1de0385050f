"""Follow doc/tutorial.md in the current folder: write its files, run its commands, and compare what they print.

A file is a fenced block whose first line is a comment with its name. In a console block, "..." stands for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

commands = 0
for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", Path(sys.argv[1]).read_text(), re.DOTALL | re.MULTILINE):
    if language != "console":
        Path(block.split()[1].rstrip(":")).write_text(block)
        continue
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        done = subprocess.run(
            ["sh", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )
        print(f"$ {command}\n{done.stdout}", end="")
        pattern = ".*".join(re.escape(part.strip()) for part in " ".join(expected.split()).split("..."))
        assert re.fullmatch(pattern, " ".join(done.stdout.split())), f"the tutorial shows:\n{expected}"
        commands += 1
assert commands >= 8, "the tutorial's commands were not found"
