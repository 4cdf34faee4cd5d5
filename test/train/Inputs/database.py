"""Prints a compilation database: database.py FILE... -- COMPILER FLAG..."""

import json
import os
import shlex
import sys

split = sys.argv.index("--")
files, command = sys.argv[1:split], sys.argv[split + 1 :]
entries = [
    {
        "directory": os.getcwd(),
        "file": name,
        "command": shlex.join([*command, "-c", name, "-o", "x.o"]),
    }
    for name in files
]
print(json.dumps(entries))
