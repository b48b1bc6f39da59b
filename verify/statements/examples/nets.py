"""Nets and covering numbers of finite metric spaces, as in Definition 4.1: a net's points lie in the set it covers."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TypeVar

Point = TypeVar("Point")


def smallest_net(points: Sequence[Point], close: Callable[[Point, Point], bool]) -> list[Point]:
    """By trying every subset, so for a dozen points or so."""
    reach = [sum(close(centre, point) << j for j, point in enumerate(points)) for centre in points]
    for size in range(len(points) + 1):
        for centres in combinations(range(len(points)), size):
            covered = 0
            for centre in centres:
                covered |= reach[centre]
            if covered == 2 ** len(points) - 1:
                return [points[centre] for centre in centres]
    raise ValueError("a point is not close to itself")
