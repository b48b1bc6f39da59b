"""Which statement uses which, in the paper's proofs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

import networkx as nx

from verify.errors import InternalError
from verify.results import Extent, Result, Verdict, in_words
from verify.statements import all_statements
from verify.statements.declaring.claims import Statement


class Dependencies:
    """An edge points from a statement to one whose proof uses it."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.statements = {statement.id: statement for statement in statements}
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(self.statements)
        for statement in self.statements.values():
            if unknown := set(statement.uses) - set(self.statements):
                raise InternalError(f"{statement.id} uses {', '.join(sorted(unknown))}, which is no statement")
            self.graph.add_edges_from((used, statement.id) for used in statement.uses)
        if not nx.is_directed_acyclic_graph(self.graph):
            cycle = [used for used, _ in nx.find_cycle(self.graph)]
            raise InternalError(f"these statements use each other in a cycle: {' → '.join([*cycle, cycle[0]])}")
        self.order: list[str] = list(nx.lexicographical_topological_sort(self.graph, key=list(self.statements).index))

    def ancestors(self, name: str) -> list[str]:
        return sorted(nx.ancestors(self.graph, name), key=self.order.index)

    def descendants(self, name: str) -> list[str]:
        return sorted(nx.descendants(self.graph, name), key=self.order.index)

    def around(self, name: str | None) -> list[str]:
        """A statement with all that it uses and all that uses it; or, for None, the whole paper."""
        return self.order if name is None else [*self.ancestors(name), name, *self.descendants(name)]

    def edges(self, names: list[str]) -> list[tuple[str, str]]:
        return [(used, user) for user in names for used in self.statements[user].uses if used in names]

    def annotate(self, result: Result, audited: Mapping[str, Result]) -> Result:
        """Fill in `rests_on`, and `affected_by` from those ancestors that were audited."""
        ancestors = self.ancestors(result.id)
        rests_on = tuple(name for name in ancestors if self.statements[name].is_assumed)
        affected_by = tuple(name for name in ancestors if name in audited and audited[name].verdict.fails)
        result = replace(result, rests_on=rests_on, affected_by=affected_by)
        doubtful = in_words([self.statements[name].title for name in dict.fromkeys(rests_on + affected_by)])
        if doubtful and result.is_proved_formally and result.extent is Extent.GENERAL:
            note = f"Only the paper's own proof goes through {doubtful}. The formal proof assumes no such result."
            return replace(result, rests_on=(), stands_alone=True).with_note_on_grounds(note)
        needs_them = self.statements[result.id].needs_its_uses or result.extent is Extent.CONDITIONAL
        if doubtful and result.verdict is Verdict.PROVED and not needs_them:
            note = f"Only the paper's own proof goes through {doubtful}. This verdict comes from a separate argument."
            return replace(result, stands_alone=True).with_note_on_grounds(note)
        return result


@cache
def dependencies() -> Dependencies:
    return Dependencies(all_statements())
