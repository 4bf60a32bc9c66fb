"""`tfguide learn`: serve the course with cells that a learner edits and runs.

server      the Jupyter server, its authentication and its routes
workspace   the actions that a page requests, and the updates that it gets
site        builds the site
live        renders a page's values and claims from a learner's runs
session     decides which cells to run, and keeps their results
kernel      starts and stops a kernel in a sandbox
instrument  runs in that kernel, and reports each cell's values, claims and error
runs        creates kernels, records what a lab or a lesson needs, and grades answers
storage     saves edited cells and answers
"""
