"""Primes to compute modulo."""

from collections.abc import Iterator

from flint import fmpz

# FLINT computes modulo a prime below this in one machine word.
WORD_BOUND = 2**62


def primes_below(bound: int) -> Iterator[int]:
    """From the largest down. Past 64 bits they are probable primes, fit only for proposing."""
    return (number for number in range(bound - 1, 1, -1) if fmpz(number).is_probable_prime())


WORD_PRIME = next(primes_below(WORD_BOUND))
