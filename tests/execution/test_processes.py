"""The supervisor leaves no thread of a descendant running, as any of them may hold a GPU."""

import sys

import pytest

ZOMBIE_WITH_A_THREAD = """
import ctypes, threading, time
threading.Thread(target=time.sleep, args=[60]).start()
ctypes.CDLL(None).pthread_exit(None)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there is such a process a zombie")
def test_a_process_whose_first_thread_has_ended_is_awaited(course):
    program = f"""if True:
        import psutil, sys, time
        from tfguide.execution.processes import kill_descendants

        child = psutil.Popen([sys.executable, "-c", {ZOMBIE_WITH_A_THREAD!r}])
        while child.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        thread_count = child.num_threads()
        kill_descendants(child.pid)
        print(thread_count, child.num_threads())
        child.kill()
    """
    assert course.run("python", "-c", program) == "2 1\n"
