"""Runs ansible-playbook once for each line of standard input, in a fork that has Ansible loaded already.

A line is a JSON list: the folder, the file for the output, and the arguments. The answer is the exit code.
"""

from __future__ import annotations

import gc
import json
import os
import sys

from ansible.cli.playbook import PlaybookCLI

# Every worker would import these again.
PRELOADED = [
    *(f"ansible.plugins.filter.{name}" for name in ("core", "mathstuff", "urls", "urlsplit", "encryption")),
    *(f"ansible.plugins.test.{name}" for name in ("core", "files", "mathstuff", "uri")),
    "ansible.plugins.strategy.linear",
    "encodings.idna",
]


def run(folder: str, output: str, arguments: list[str]) -> None:
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    os.dup2(log, 1)
    os.dup2(log, 2)
    PlaybookCLI.cli_executor(["ansible-playbook", *arguments])


def main() -> None:
    for name in PRELOADED:
        __import__(name)
    # A worker in a session of its own would escape `nice`.
    os.setsid = lambda: None
    gc.freeze()
    for line in sys.stdin:
        folder, output, *arguments = json.loads(line)
        child = os.fork()
        if child == 0:
            run(folder, output, arguments)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


main()
