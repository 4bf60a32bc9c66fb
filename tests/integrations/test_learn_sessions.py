"""Which cells a session runs, and when it ends its kernel."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from tfguide.integrations.learn import session as sessions
from tfguide.integrations.learn.instrument import SUMMARY
from tfguide.project.parsers.script import parse_script


class FakeKernel:
    job = None

    def __init__(self):
        self.codes, self.closed = [], asyncio.Event()

    async def start(self): ...

    async def is_alive(self):
        return True

    async def close(self):
        self.closed.set()

    async def run_cell(self, index, code, on_message):
        self.codes.append(code)
        data = {SUMMARY: {"values": {}, "claims": [], "error": None}}
        on_message({"msg_type": "display_data", "content": {"data": data}})


def test_a_run_starts_at_the_first_cell_that_is_not_current(monkeypatch):
    monkeypatch.setattr(sessions, "IDLE_TIMEOUT_SECONDS", 0)
    edits, kernels = {}, []

    async def create_kernel():
        kernels.append(FakeKernel())
        return kernels[-1]

    async def run_cells():
        snippet = parse_script("a", "a.py", "# %%\na\n# %%\nb\n# %%\nc\n")
        store = SimpleNamespace(get_cell=lambda _, index: edits.get(index))
        session = sessions.Session(snippet, store, create_kernel)
        for index in 1, 2, 0, 2:  # queued, so it is not idle in between
            session.run(index, index + 1)
        await asyncio.sleep(0)
        await kernels[0].closed.wait()
        assert session.count_current() == 3
        edits[1] = "B"
        assert session.count_current() == 1
        session.run(2, 3)
        await asyncio.sleep(0)
        await kernels[1].closed.wait()

    with ThreadPoolExecutor() as pool:  # Playwright may have a running loop in this thread
        pool.submit(asyncio.run, asyncio.wait_for(run_cells(), 10)).result()
    assert ["".join(kernel.codes) for kernel in kernels] == ["abcabc", "aBc"]
