"""The command in a Linux desktop's entry, which is escaped twice: first as a command, and then as a string."""

import re
from collections.abc import Sequence

_STRING_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r"}


def exec_line(command: Sequence[str]) -> str:
    """Returns the value of an `Exec` key."""
    quoted = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in command)
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def command_of(line: str) -> list[str]:
    """Undoes `exec_line`, even after a desktop's editor has taken the needless quotes away."""
    quoted = re.sub(r"\\(.)", lambda it: _STRING_ESCAPES.get(it[1], it[1]), line).replace("%%", "%")
    words = re.findall(r'"((?:\\.|[^"\\])*)"|(\S+)', quoted)
    return [bare or re.sub(r"\\(.)", r"\1", inside) for inside, bare in words]
