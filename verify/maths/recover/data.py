"""Rows (X_i, Y_i), from a table or from a seeded teacher."""

import random
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from verify.exact.arrays import Array, compact, primitive_rows
from verify.maths.fitting.rounding import fits, labels_of
from verify.maths.measurement.designs import Design, clear_rows
from verify.maths.tensors.symmetric import Network, random_network


@dataclass(frozen=True, eq=False)
class Observations:
    """`rounded` says that some label is a float too large to have kept its last digits."""

    design: Design
    given_labels: list[fmpq]
    order: int
    rounded: bool = False
    teacher: Network | None = None

    @cached_property
    def _cleared(self) -> tuple[Array, list[int]]:
        return clear_rows(self.design.cells)

    @property
    def vectors(self) -> Array:
        """Each X_i times the c that makes it integral."""
        return self._cleared[0]

    @cached_property
    def labels(self) -> list[fmpq]:
        """Each Y_i times c^ℓ."""
        return [label if c == 1 else label * c**self.order for label, c in zip(self.given_labels, self._cleared[1])]

    def integral(self) -> tuple[Array, Array]:
        """The rows and labels, scaled further so that the labels are integers too."""
        scales = np.array([int(label.q) for label in self.labels], dtype=object)
        labels = [int(label.p * label.q ** (self.order - 1)) for label in self.labels]
        return compact(self.vectors * scales[:, None]), np.array(labels, dtype=object)

    def fitted_by(self, network: Network) -> bool:
        return fits(network, self.vectors, self.labels)

    def contradiction(self) -> str | None:
        """Why no tensor at all fits exactly, where one or two rows show it."""
        seen: dict[tuple[int, ...], tuple[int, fmpq]] = {}
        for number, (row, direction, label) in enumerate(
            zip(self.vectors.tolist(), primitive_rows(self.vectors).tolist(), self.labels), 1
        ):
            scale = next((entry // unit for entry, unit in zip(row, direction) if unit), 0)
            if scale == 0 and label:
                return f"vector {number} is zero and its label is not"
            first, value = seen.setdefault(tuple(direction), (number, label / (scale or 1) ** self.order))
            if value * scale**self.order != label:
                return f"vectors {first} and {number} are parallel and their labels disagree"
        return None

    def largest_error(self, network: Network) -> fmpq:
        outputs = labels_of(network.normalised(), self.vectors)
        return max(abs(out - label) / c**self.order for out, label, c in zip(outputs, self.labels, self._cleared[1]))

    @cached_property
    def last_digit(self) -> fmpq:
        """The unit of the last digit of the largest label, were all labels rounded to as many digits as the longest."""
        places = max(label.q.bit_length() for label in self.given_labels)
        if any(10**places % label.q for label in self.given_labels):
            return fmpq(0)
        written = [str(abs(label) * 10**places) for label in self.given_labels]
        return fmpq(10) ** (max(map(len, written)) - max(len(digits.rstrip("0")) for digits in written) - places)

    def certified(self) -> dict[str, Any]:
        return self.design.certified() | {"labels": self.given_labels, "order": self.order}


def teacher_observations(design: Design, order: int, width: int, seed: int) -> Observations:
    """The teacher's weights and entries are integers in [−5, 5]."""
    teacher = random_network(random.Random(seed), design.dim, order, width).normalised()
    return Observations(design, labels_of(teacher, design.cells), order, teacher=teacher)
