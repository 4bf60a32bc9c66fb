"""What a course's workflows import, to read its settings."""

from tfguide.project.course import Course

__all__ = ["Course"]
