"""Only the command line words flags and commands, so that every message suits every front end."""

import re
from pathlib import Path

import beepwise as bw
from beepwise.cli.main import app

PACKAGE = Path(bw.__file__).parent
COMMANDS = "|".join(name for name in app if not name.startswith("-"))
# A style sheet's variables start with two hyphens too, as in `var(--ink)` and `--ink: black`.
FLAG_OR_COMMAND = re.compile(rf"(?<![\w-])(?<!var\()--[a-z{{][\w-]*+(?!:)|`beepwise ({COMMANDS})\b")


def test_no_file_outside_the_command_line_words_a_flag():
    assert all(map(FLAG_OR_COMMAND.search, ["add --missing 9", "(--days)", 'f"--{name}"', "`beepwise run`"]))
    found = [
        f"{path.relative_to(PACKAGE)}: {line.strip()}"
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".html", ".toml", ".js") and PACKAGE / "cli" not in path.parents
        for line in path.read_text(encoding="utf-8").splitlines()
        if FLAG_OR_COMMAND.search(line)
    ]
    assert found == []
