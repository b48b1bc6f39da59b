"""Rows (X_i, Y_i), from a table or from a seeded teacher."""

import random
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from verify.exact.arrays import ExactArray, compact, primitive_rows
from verify.maths.fitting.rounding import fits, labels_of
from verify.maths.measurement.designs import Design, clear_rows
from verify.maths.tensors.symmetric import Network, random_network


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

    @cached_property
    def _cleared(self) -> tuple[ExactArray, list[int]]:
        return clear_rows(self.design.cells)

    @property
    def vectors(self) -> ExactArray:
        """Each X_i times the least c_i that makes it integral."""
        vectors, _ = self._cleared
        return vectors

    @property
    def _scales(self) -> list[int]:
        """The c_i."""
        _, scales = self._cleared
        return scales

    @cached_property
    def labels(self) -> list[fmpq]:
        """Each Y_i times c_i^ℓ."""
        return [
            label if scale == 1 else label * scale**self.order for label, scale in zip(self.given_labels, self._scales)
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

    def largest_error(self, network: Network) -> fmpq:
        """Exactly, and in the units of the labels as they were given."""
        outputs = labels_of(network.normalised(), self.vectors)
        return max(
            abs(output - label) / scale**self.order for output, label, scale in zip(outputs, self.labels, self._scales)
        )

    @cached_property
    def last_digit(self) -> fmpq:
        """The unit of the last digit of the largest label, were all labels rounded to as many digits as the longest.

        It is 0 if some label is not a decimal.
        """
        # A decimal with the denominator q has no more places than q has bits.
        places = max(label.q.bit_length() for label in self.given_labels)
        if any(10**places % label.q for label in self.given_labels):
            return fmpq(0)
        written = [str(abs(label) * 10**places) for label in self.given_labels]
        digits_before_point = max(len(digits) for digits in written) - places
        significant_digits = max(len(digits.rstrip("0")) for digits in written)
        return fmpq(10) ** (digits_before_point - significant_digits)

    @property
    def rounding_error(self) -> fmpq:
        """The largest error of a fit that is put down to the rounding of the labels."""
        return 2 * self.last_digit

    def certified(self) -> dict[str, Any]:
        return self.design.certified() | {"labels": self.given_labels, "order": self.order}


def teacher_observations(design: Design, order: int, width: int, seed: int) -> Observations:
    """The teacher's weights and entries are integers in [−5, 5]."""
    teacher = random_network(random.Random(seed), design.dim, order, width).normalised()
    return Observations(design, labels_of(teacher, design.cells), order, teacher=teacher)
