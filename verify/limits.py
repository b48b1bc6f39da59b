"""Every size limit, in one place. docs/limits.md explains them."""

import math

from verify.errors import InputError

DEFAULT_SECONDS = 60
# For commands that do no search, and so have nothing to show if they stop early.
LONG_SECONDS = 600
# The default tolerance, in units of the last place. Rows and labels come out of sums that lose a few digits.
PLACES_IN_A_TABLE = 100
PLACES_IN_A_MOMENT = 4
NUMBER_DIGITS = 100_000
DECIMAL_EXPONENT = 10_000
FILE_BYTES = 1_000_000_000
TABLE_CELLS = 50_000_000
DIMENSION = 10**9
RANDOM_DIMENSION = 100_000
ORDER = 1_000
POLYNOMIAL_DEGREE = 1_000
POLYNOMIAL_DIGITS = 2_000_000_000
MOMENT_BITS = 10**7
FORMULA_LENGTH = 1_000
FORMULA_DEPTH = 50
FORMULA_DEGREE = 100
FORMULA_EXPONENT = 1_000
CERTAIN_DIGITS = 1_000
BALL_BITS = 200_000
DETERMINANT_DEGREE = 50
SECOND_MOMENT_ORDER = 100
TABLE_DIMENSIONS = 1_000
FORMULA_ORDER = 4
FORMULA_MOMENT_BITS = 500
BLOCK_ROWS = 2_500
CONSTANT_DIGITS = 10_000_000
LISTED_NUMBERS = 10_000_000
MATRIX_ENTRIES = 650_000_000
COLUMN_DIGITS = 1_000
KERNEL_DIGITS = 1_000_000_000
PACKING_WORK = 10**13
PACKING_SEARCH_ROWS = 6_000
CODE_LENGTH = 100_000
CODE_VECTORS = 2_000
FITTING_ORDER = 100
SWEEP_TRIALS = 1_000_000
DENSE_ENTRIES = 200_000
WITNESS_NUMBERS = 1_000_000


def require_at_most(size: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse an instance before any of it is built."""
    if size > limit:
        shown = f"{size:,}" if size < 10**18 else f"about 10^{int(size.bit_length() * 0.30103)}"
        message = f"too large: {what} is {shown}, and the limit is {limit:,}"
        raise InputError(f"{message}; {advice}" if advice else message)


def require_short_entry_count(entries: int) -> None:
    """For N*, the number of entries of a symmetric tensor, which results give in full."""
    require_at_most(int(math.log10(entries)) + 1, COLUMN_DIGITS, "the number of digits of N*")
