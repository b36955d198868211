import threading
import time

from offbook import limits
from offbook.forge.sources.formats.guarding import converting


def test_another_threads_work_is_not_charged_to_a_conversion(monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0.1)
    done = []

    def work():
        while time.thread_time() < 0.25:
            sum(range(10_000))
        done.append(True)

    with converting(0):
        (other := threading.Thread(target=work)).start()
        other.join()

    assert done
