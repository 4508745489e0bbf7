"""Runs a command and prints its times, peak memory and exit code as JSON. Node cannot read a child's usage."""

import json
import os
import sys
import time


def main(log: str, command: list[str]) -> None:
    files = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=files), 0)
    seconds = time.perf_counter() - started
    megabytes = usage.ru_maxrss / (1024 * 1024 if sys.platform == "darwin" else 1024)
    figures = {"s": seconds, "CPU s": usage.ru_utime + usage.ru_stime}
    print(json.dumps({"figures": figures, "megabytes": megabytes, "exitCode": os.waitstatus_to_exitcode(status)}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
