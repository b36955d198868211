"""A network namespace with loopback alone: promptfoo reports each run even with telemetry off."""

import os
import shutil
import socket
import subprocess
import sys

# Inside a user namespace of its own, anyone may make a network namespace and bring loopback up.
_ISOLATED = ("unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"')


def is_loopback_only() -> bool:
    return sys.platform == "linux" and [name for _, name in socket.if_nameindex()] == ["lo"]


def enter_loopback_only() -> bool:
    """Start this program again in such a namespace. Models must be on disk by then.

    Returns True once inside, or False if this machine cannot make one.
    """
    if is_loopback_only():
        return True
    # Where tunnel modules are loaded, even a new namespace has other interfaces.
    ask = "import socket, sys; sys.exit(len(socket.if_nameindex()) != 1)"
    trial = [*_ISOLATED, "sh", sys.executable, "-c", ask]
    if not shutil.which("unshare") or subprocess.run(trial, check=False).returncode:
        return False
    sys.stdout.flush()
    again = [*_ISOLATED, "sh", sys.executable, *sys.orig_argv[1:]]
    return os.execvpe(again[0], again, os.environ | {"HF_HUB_OFFLINE": "1"})
