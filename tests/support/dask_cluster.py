"""A real Dask scheduler and workers on loopback, started as docs/cluster.md says."""

import json
import os
import sys
import time
from itertools import count

import psutil
from distributed import Client

# Even with no dashboard each has a web server, which by default listens on every interface.
ON_LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0")
ONE_THREAD = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0")


def wait_until(holds, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class DaskCluster:
    """`environment` is added to that of each process. Their logs are in `folder`."""

    def __init__(self, folder, environment=None, *, protocol="tcp"):
        self._folder, self._environment = folder, environment or {}
        self._protocol = protocol
        self._names = (f"worker-{number}" for number in count())
        self._processes = []
        self.client = None
        self.workers = {}
        """The process at each address."""

    def __enter__(self):
        self._folder.mkdir(parents=True, exist_ok=True)
        file = self._folder / "scheduler.json"
        try:
            flags = ("--port", "0", "--scheduler-file", file)
            self.scheduler = self._start("scheduler", "scheduler", *flags)
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
            self.client = Client(self.address, set_as_default=False)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        if self.client:
            self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def add_workers(self, number=1):
        """Gives their addresses, once they have joined."""
        started = {}
        for _, name in zip(range(number), self._names, strict=False):
            flags = (*ONE_THREAD, "--name", name, "--local-directory", self._folder)
            started[name] = self._start(name, "worker", self.address, *flags)

        def joined():
            listed = self.client.scheduler_info()["workers"].items()
            found = {at: started[each["name"]] for at, each in listed if each["name"] in started}
            return len(found) == number and found

        self.workers |= (found := wait_until(joined))
        return sorted(found)

    def kill(self, address):
        self.workers.pop(address).kill()
        wait_until(lambda: address not in self.client.nthreads())

    def _start(self, name, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *ON_LOOPBACK]
        command += ("--no-dashboard", "--protocol", self._protocol)
        with (self._folder / f"{name}.log").open("w") as log:
            environment = os.environ | self._environment
            process = psutil.Popen(
                command, stdout=log, stderr=log, env=environment, cwd=self._folder
            )
        self._processes.append(process)
        return process
