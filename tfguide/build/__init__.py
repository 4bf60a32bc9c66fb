"""Scan a course, plan the jobs that a request needs, and schedule them."""
