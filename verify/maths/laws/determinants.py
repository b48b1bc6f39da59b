"""The determinants of Proposition 5.1, as printed: the second route to the orthogonal polynomials."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat


def hankel_minor(moments: Sequence[fmpq], rows: Sequence[int], columns: Sequence[int]) -> fmpq:
    """A minor of the matrix (m_{i+j})."""
    if len(rows) == 1:
        return moments[rows[0] + columns[0]]
    return fmpq_mat(len(rows), len(columns), [moments[i + j] for i in rows for j in columns]).det()


def hankel_determinant(moments: Sequence[fmpq], n: int) -> fmpq:
    """D_n, which is 1 at n = −1."""
    return hankel_minor(moments, range(n + 1), range(n + 1))


def determinant_polynomial(moments: Sequence[fmpq], n: int) -> list[fmpq]:
    """The coefficients of D_n(x), by expansion along its last row (1, x, …, x^n)."""
    coefficients = []
    for power in range(n + 1):
        other_columns = [j for j in range(n + 1) if j != power]
        coefficients.append((-1) ** (n + power) * hankel_minor(moments, range(n), other_columns))
    return coefficients
