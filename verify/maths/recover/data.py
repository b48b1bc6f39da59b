"""Rows (X_i, Y_i), from a table or from a seeded teacher."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from verify.exact.arrays import ExactArray, compact, primitive_rows
from verify.exact.rationals import rational
from verify.maths.fitting.rounding import fits
from verify.maths.measurement.designs import Design, Directions
from verify.maths.tensors.symmetric import Network
from verify.values import Lazy, to_decimal

# A double is written with no more digits than this number has.
_RANGE_OF_A_DOUBLE = 10**21


@dataclass(frozen=True, eq=False)
class Observations:
    """`rounded` says that some label is a float too large to have kept its last digits.

    `tolerance` is relative to the largest label. It is None if the user stated none and no number is a long decimal.
    """

    design: Design
    given_labels: list[fmpq]
    order: int
    rounded: bool = False
    teacher: Network | None = None
    tolerance: fmpq | None = None
    is_tolerance_stated: bool = False
    has_long_decimals: bool = False
    has_decimal_labels: bool = False
    noise: fmpq = field(default_factory=fmpq)

    @cached_property
    def largest_label(self) -> fmpq:
        return max(map(abs, self.given_labels))

    @cached_property
    def tolerance_in_use(self) -> fmpq:
        """Unless the user stated one, it is at least the last place of labels that were written as decimals."""
        tolerance = self.tolerance or fmpq(0)
        if self.is_tolerance_stated or not self.has_decimal_labels:
            return tolerance
        return max(tolerance, rounded_up(self.last_digit / self.largest_label))

    @cached_property
    def labels_look_cut_short(self) -> bool:
        """Whether the rows are long decimals and the labels no longer than doubles. Exact powers are far longer."""
        is_no_longer = self.last_digit * _RANGE_OF_A_DOUBLE >= self.largest_label
        return self.design.tolerance > 0 and self.order > 1 and is_no_longer

    @property
    def directions(self) -> Directions:
        return self.design.directions

    @property
    def vectors(self) -> ExactArray:
        """Each X_i times the least c_i that makes it integral."""
        vectors, _ = self.design.numbers.cleared
        return vectors

    @property
    def scales(self) -> list[int]:
        """The c_i."""
        _, scales = self.design.numbers.cleared
        return scales

    @cached_property
    def labels(self) -> list[fmpq]:
        """Each Y_i times c_i^ℓ."""
        return [
            label if scale == 1 else label * scale**self.order for label, scale in zip(self.given_labels, self.scales)
        ]

    def integral(self) -> tuple[ExactArray, ExactArray]:
        """The rows and labels, scaled further so that the labels are integers too: q·X has the label q^ℓ·p/q."""
        denominators = np.array([int(label.q) for label in self.labels], dtype=object)
        labels = [int(label.p * label.q ** (self.order - 1)) for label in self.labels]
        return compact(self.vectors * denominators[:, None]), np.array(labels, dtype=object)

    def fitted_by(self, network: Network) -> bool:
        return fits(network, self.vectors, self.labels)

    def contradiction(self) -> str | None:
        """Why no tensor at all fits exactly, where one or two rows show it."""
        first_row: dict[tuple[int, ...], int] = {}
        value_at: dict[tuple[int, ...], fmpq] = {}
        directions = map(tuple, primitive_rows(self.vectors).tolist())
        for number, (row, direction, label) in enumerate(zip(self.vectors.tolist(), directions, self.labels), 1):
            if not any(row):
                if label:
                    return f"vector {number} is zero and its label is not"
                continue
            multiple = next(entry // unit for entry, unit in zip(row, direction) if unit)
            value = label / multiple**self.order
            if direction not in first_row:
                first_row[direction] = number
                value_at[direction] = value
            elif value != value_at[direction]:
                return f"vectors {first_row[direction]} and {number} are parallel and their labels disagree"
        return None

    @cached_property
    def last_digit(self) -> fmpq:
        """The unit of the last digit of the largest label, were all labels rounded to as many digits as the longest.

        It is 0 if some label is not a decimal.
        """
        denominators = {int(label.q) for label in self.given_labels}
        # A decimal with the denominator q has no more places than q has bits.
        places = max(denominators).bit_length()
        scale = fmpz(10) ** places
        if any(scale % denominator for denominator in denominators):
            return fmpq(0)
        written = [str(label * scale).lstrip("-") for label in self.given_labels]
        digits_before_point = max(len(digits) for digits in written) - places
        significant_digits = max(len(digits.rstrip("0")) for digits in written)
        return fmpq(10) ** (digits_before_point - significant_digits)

    @property
    def rounding_error(self) -> fmpq:
        """The largest error of a fit that is put down to the rounding of the labels."""
        return 2 * self.last_digit

    def certified(self) -> dict[str, Any]:
        return self.design.certified() | {"labels": Lazy(self.given_labels, str, is_text=True), "order": self.order}


def rounded_up(tolerance: fmpq) -> fmpq:
    """To two digits, so that it can be shown and typed as it is."""
    return rational(Fraction(Context(prec=2, rounding=ROUND_CEILING).plus(to_decimal(tolerance, 30))))
