"""Nets and covering numbers of finite metric spaces, as in Definition 4.1: a net's points lie in the set it covers."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TypeVar

Point = TypeVar("Point")


def smallest_net(points: Sequence[Point], close: Callable[[Point, Point], bool]) -> list[Point]:
    """By trying every subset, so for a dozen points or so."""
    reach = [{j for j, point in enumerate(points) if close(centre, point)} for centre in points]
    for size in range(len(points) + 1):
        for centres in combinations(range(len(points)), size):
            covered = {j for centre in centres for j in reach[centre]}
            if len(covered) == len(points):
                return [points[centre] for centre in centres]
    raise ValueError("a point is not close to itself")
