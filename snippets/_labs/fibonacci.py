"""What the lab's experiments should show, worked out by calculus in float64, with no tape."""

import numpy as np


def _features(x):
    return np.vander(np.float64(x), 2)


def gradient(x, y, line):
    features = _features(x)
    return 2 * (features @ np.float64(line) - np.float64(y)) @ features / len(features)


def trace_descent(x, y, start, rate, steps):
    """Return the start and the line after each step, as rows of (a, b)."""
    x, y, lines = np.float64(x), np.float64(y), [np.float64(start)]
    with np.errstate(over="ignore", invalid="ignore"):  # a large rate overflows
        for _ in range(steps):
            lines.append(lines[-1] - rate * gradient(x, y, lines[-1]))
    return np.array(lines)


def descend(x, y, start, rate, steps):
    return trace_descent(x, y, start, rate, steps)[-1]


def trace_losses(x, y, start, rate, steps):
    """Return the loss at the start and after each step."""
    predictions = trace_descent(x, y, start, rate, steps) @ _features(x).T
    return np.mean((predictions - np.float64(y)) ** 2, axis=1)


def trace_offsets(x, y, start, rate, steps):
    """Return each line's signed distance from the best, in the direction of sharpest curvature."""
    features = _features(x)
    direction = np.linalg.eigh(features.T @ features).eigenvectors[:, -1]
    return (trace_descent(x, y, start, rate, steps) - np.polyfit(x, y, deg=1)) @ direction


def rate_limit(x):
    """Descent is stable while the rate times the loss's sharpest curvature stays below 2."""
    features = _features(x)
    return 1 / np.linalg.eigvalsh(features.T @ features / len(features)).max()


def after_two(terms, start, rate, steps):
    """What a line predicts after 2, once it is trained on these terms, scaled as in the lesson."""
    lowest, span = terms[0], terms[-2] - terms[0]
    scaled = (terms - lowest) / span
    a, b = descend(scaled[:-1], scaled[1:], start, rate, steps)
    return a * (2 - lowest) + b * span + lowest
