"""The one Python process of a run. It loads Ansible, then forks a worker for each connection to its socket."""

import os
import select
import signal
import socket
import sys


def main(path: str) -> None:
    # Standard output says only that the socket is ready, whatever a plugin prints.
    ready = os.dup(1)
    os.dup2(2, 1)
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from playshift_bridge import worker

    worker.preload()
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen(socket.SOMAXCONN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    os.write(ready, b"ready\n")
    os.close(ready)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if os.fork() == 0:
            try:
                listener.close()
                worker.serve(connection)
            finally:
                # Ansible's exit handlers belong to the parent.
                os._exit(0)
        connection.close()


if __name__ == "__main__":
    main(sys.argv[1])
