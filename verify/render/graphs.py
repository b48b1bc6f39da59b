"""The dependency graph as Mermaid, as DOT, and laid out for the report."""

import itertools
from dataclasses import dataclass
from statistics import mean

import networkx as nx

from verify.audit.graph import Dependencies

NODE_WIDTH, NODE_HEIGHT, COLUMN_STEP, ROW_STEP = 136, 46, 196, 66
# On a phone the boxes stand in one column, and the arrows curve beside it.
COLUMN_WIDTH, ARC_ROOM, COLUMN_ROW_STEP = 320, 150, 54


def mermaid(dependencies: Dependencies, names: list[str]) -> str:
    nodes = [f'    {name}["{dependencies.statements[name].title}"]' for name in names]
    return "\n".join(["flowchart LR", *nodes, *(f"    {used} --> {user}" for used, user in dependencies.edges(names))])


def dot(dependencies: Dependencies, names: list[str]) -> str:
    nodes = [f'    {name} [label="{dependencies.statements[name].title}"];' for name in names]
    edges = [f"    {used} -> {user};" for used, user in dependencies.edges(names)]
    return "\n".join(["digraph paper {", "    rankdir=LR;", "    node [shape=box];", *nodes, *edges, "}"])


@dataclass(frozen=True)
class Drawing:
    """`corners` are the top left corners of the nodes, and `paths` the edges as SVG paths."""

    corners: dict[str, tuple[int, int]]
    paths: list[str]
    width: int
    height: int
    node_width: int = NODE_WIDTH
    node_height: int = NODE_HEIGHT


def draw(dependencies: Dependencies) -> Drawing:
    """Columns are generations counted back from the theorems, and each node sits near those that use it."""
    graph = dependencies.graph
    generations = list(nx.topological_generations(graph.reverse()))
    rows: dict[str, int] = {}
    corners = {}
    for depth, generation in enumerate(generations):
        wanted = {name: mean([rows[user] for user in graph.successors(name)] or [0]) for name in generation}
        row = -1
        for name in sorted(generation, key=lambda name: (wanted[name], dependencies.order.index(name))):
            rows[name] = row = max(row + 1, int(wanted[name]))
            corners[name] = (len(generations) - 1 - depth) * COLUMN_STEP + 2, row * ROW_STEP + 12
    paths = [_path(corners[used], corners[user]) for used, user in graph.edges]
    width, height = (max(corner[axis] for corner in corners.values()) for axis in (0, 1))
    return Drawing(corners, paths, width + NODE_WIDTH + 4, height + NODE_HEIGHT + 14)


def _path(start: tuple[int, int], end: tuple[int, int]) -> str:
    """An edge that skips a column runs along the gap between two rows."""
    gap = COLUMN_STEP - NODE_WIDTH
    points = [(start[0] + NODE_WIDTH, start[1] + NODE_HEIGHT // 2), (end[0] - 2, end[1] + NODE_HEIGHT // 2)]
    if end[0] - start[0] > COLUMN_STEP:
        lane = (start[1] + NODE_HEIGHT if end[1] > start[1] else start[1] - ROW_STEP + NODE_HEIGHT) + (
            ROW_STEP - NODE_HEIGHT
        ) // 2
        points[1:1] = [(points[0][0] + gap, lane), (end[0] - gap, lane)]
    curves = (f"C{x + gap // 2},{y} {u - gap // 2},{v} {u},{v}" for (x, y), (u, v) in itertools.pairwise(points))
    return f"M{points[0][0]},{points[0][1]} {' '.join(curves)}"


def draw_column(dependencies: Dependencies) -> Drawing:
    """One box a row, each soon after those that it uses, so that the arrows stay short."""
    statements = dependencies.statements
    uses = nx.DiGraph({name: statement.uses for name, statement in statements.items()})
    order: dict[str, None] = {}
    for name in statements:
        if not dependencies.descendants(name):
            order |= dict.fromkeys(nx.dfs_postorder_nodes(uses, name))
    corners = {name: (ARC_ROOM, row * COLUMN_ROW_STEP + 2) for row, name in enumerate(order)}
    paths = [_arc(corners[used][1], corners[user][1]) for used, user in dependencies.graph.edges]
    return Drawing(corners, paths, COLUMN_WIDTH, len(order) * COLUMN_ROW_STEP, COLUMN_WIDTH - ARC_ROOM - 2)


def _arc(start: int, end: int) -> str:
    """It leaves a box low and enters one high. A longer arc swings wider and enters lower, so that arcs nest."""
    rows = (end - start) // COLUMN_ROW_STEP
    turn = ARC_ROOM - min(20 + 16 * rows, ARC_ROOM)
    leaves = start + NODE_HEIGHT - 8
    enters = end + min(5 + 3 * rows, NODE_HEIGHT - 16)
    return f"M{ARC_ROOM},{leaves} C{turn},{leaves} {turn},{enters} {ARC_ROOM - 2},{enters}"
