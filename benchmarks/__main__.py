"""`python -m benchmarks [PART...]` prints the table of docs/speed.md. MEDCAP_CORPUS must name the public corpus."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import browser, commands, library, scale
from benchmarks.measuring import row

PARTS = {
    "library": library.run,
    "commands": commands.run,
    "browser": browser.run,
    "memory": browser.memory,
    "files": scale.captioning,
    "evaluation": scale.evaluation,
    "training": scale.training,
}

row("What", "Measured", "Baseline", "Target")
row(*["---"] * 4)
for part in sys.argv[1:] or PARTS:
    with TemporaryDirectory() as scratch:
        PARTS[part](Path(scratch))
