"""A route is one way to an answer. The tables of routes are in solver.py, minimal.py and unique.py."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from verify.results import Finding

State = TypeVar("State")


@dataclass(frozen=True)
class Route(Generic[State]):
    """`attempt` gives None when it settles nothing. What it learns on the way stays in the state, for later routes."""

    name: str
    applies: Callable[[State], bool]
    attempt: Callable[[State], Finding | None]


def first_finding(routes: Iterable[Route[State]], state: State) -> Finding | None:
    """Try the routes that apply, in their order, until one settles the matter."""
    for route in routes:
        if not route.applies(state):
            continue
        finding = route.attempt(state)
        if finding is not None:
            return replace(finding, route=route.name)
    return None
