"""Run one snippet in a sandbox.

    executor ──▶ fork server ──fork──▶ supervisor ──fork──▶ worker

Where forking is missing or unsafe, the executor spawns a supervisor, which spawns a worker.
"""
