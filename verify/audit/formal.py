"""The formal proofs as claims of the paper's statements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verify.commands import registry
from verify.coq import sources
from verify.errors import InputError
from verify.results import Claim, Finding, FormalProof, Result, Role, Verdict
from verify.runtime.jobs import Runner
from verify.runtime.workers import core_count
from verify.statements import find_statement

FormalClaims = Mapping[str, Sequence[Claim]]

NOT_RECHECKED = "A formal proof exists, and was not rechecked in this run."


def require_coq() -> None:
    from verify.coq import processes

    processes.require_coq()


def formal_claims(runner: Runner, timeout: float | None, only: str | None = None) -> FormalClaims:
    """Run Coq, for the whole paper with its examples or for one statement. The keys are statements."""
    from verify.coq.recheck import recheck

    listed = sources.listed_claims()
    if not listed:
        raise InputError(f"there are no formal proofs in {sources.FOLDER}")
    for claim in listed:
        if not registry.is_statement(claim.statement):
            raise InputError(f"claims.toml gives {claim.theorem} to {claim.statement}, which is no statement")
    listed = [claim for claim in listed if only in (None, claim.statement)]
    claims = recheck(listed, jobs=runner.jobs or core_count(), timeout=timeout, with_examples=only is None)
    by_statement: dict[str, list[Claim]] = {}
    for entry, rechecked in zip(listed, claims):
        by_statement.setdefault(entry.statement, []).append(rechecked)
    return by_statement


def _states_the_result(claims: Sequence[Claim] | Sequence[sources.ListedClaim]) -> bool:
    return any(claim.role is Role.RESULT for claim in claims)


def joined(result: Result, formal: FormalClaims | None) -> Result:
    """With its formal claims; or, for None, with word of a formal proof that Coq was not asked about."""
    if formal is None:
        if not _states_the_result([claim for claim in sources.listed_claims() if claim.statement == result.id]):
            return result
        return replace(result, formal_proof=FormalProof.NOT_RECHECKED).with_note_on_grounds(NOT_RECHECKED)
    claims = formal.get(result.id, ())
    if not _states_the_result(claims):
        return replace(result, claims=(*result.claims, *claims)).with_note_on_grounds("Its result has no formal proof.")
    users_own = {claim.id for claim in find_statement(result.id).claims if claim.users_own}
    if any(claim.id in users_own for claim in result.claims):
        # The user asked something else than the paper's result, so the proof of that must not give the answer's scope.
        claims = [replace(claim, role=Role.STEP) if claim.role is Role.RESULT else claim for claim in claims]
    return replace(result, claims=(*result.claims, *claims), formal_proof=FormalProof.RECHECKED)


def alone(name: str, claims: Sequence[Claim]) -> Result:
    """A statement by its formal claims only. Proofs of some of its steps do not prove it."""
    if _states_the_result(claims):
        return Result(id=name, claims=tuple(claims), is_statement=True, formal_proof=FormalProof.RECHECKED)
    statement = find_statement(name)
    results = [claim.run([]) for claim in statement.claims if claim.role is Role.RESULT and statement.is_assumed]
    in_part = Finding(Verdict.CHECKED, "only the listed theorems; its result has no formal proof")
    results = results or [in_part.as_claim("in_part", statement.says)]
    return Result(id=name, claims=(*results, *claims), is_statement=True)
