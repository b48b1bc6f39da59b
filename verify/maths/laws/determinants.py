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
    """The coefficients of D_n(x), which are the cofactors of its last row (1, x, …, x^n). D_(n−1) must not be 0.

    By Cramer's rule, one linear system gives the ratios of them all to the last one, D_(n−1).
    """
    if n == 0:
        return [fmpq(1)]
    hankel = fmpq_mat(n, n, [moments[i + j] for i in range(n) for j in range(n)])
    ratios = hankel.solve(-fmpq_mat(n, 1, list(moments[n : 2 * n])))
    leading = hankel.det()
    return [leading * ratio for ratio in ratios.entries()] + [leading]
