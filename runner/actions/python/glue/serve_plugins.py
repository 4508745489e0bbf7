"""Loads Ansible's controller once. Each fork is a worker of one run."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))


def main(path: str, lifetime: str) -> None:
    from playshift_bridge.forks import accept_in_fork

    def preload() -> str:
        from playshift_bridge import worker

        return worker.preload(is_lasting=lifetime == "lasting")

    connection = accept_in_fork(path, preload)
    try:
        from playshift_bridge import worker

        worker.serve(connection)
    finally:
        # Ansible's exit handlers belong to the parent.
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
