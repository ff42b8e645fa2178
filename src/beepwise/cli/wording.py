"""How the command line names options and commands."""

import os
import shlex
from collections.abc import Sequence
from subprocess import list2cmdline
from typing import Any

from beepwise.problems import Wording


class CommandLineWording(Wording):
    def option(self, name: str) -> str:
        return f"--{name.replace('_', '-')}"

    def function(self, name: str) -> str:
        return f"`beepwise {name}`"

    def setting(self, option: str, value: Any) -> str:
        if value is True:
            return self.option(option)
        values = value if isinstance(value, list) else [value]
        return command([word for each in values for word in (self.option(option), str(each))])


FLAGS = CommandLineWording()


def command(words: Sequence[str]) -> str:
    """As it would be typed in this system's shell."""
    return list2cmdline(words) if os.name == "nt" else shlex.join(words)
