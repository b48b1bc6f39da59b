"""The Coq definitions for Theorem 2.5 agree with the Python code."""

from fractions import Fraction

from formal_examples import pinned

from verify.exact.balls import LogSum
from verify.maths import tensors
from verify.statements.examples.experiments import Outcome, TinyModel, entropy


def power(order, vector):
    return tensors.network(order, [(1, vector)]).tensor()


def bits(name):
    return LogSum.of({2: int(pinned(name))})


def test_label_is_the_measurement_on_a_row():
    assert power(2, (1, 2)).measure((3, 1)) == pinned("pin_integer_labels")


def test_error_count_is_the_number_of_wrong_guesses():
    teachers = [power(1, (n,)) for n in range(5)]
    errors = sum(power(1, (teacher.measure((1,)) ** 2,)) != teacher for teacher in teachers)
    assert errors == pinned("pin_error_count")


def test_outcomes_of_a_tiny_model_share_the_mass_equally():
    model = TinyModel([(n,) for n in range(8)], order=1, rank=1, bound=1, samples=0)
    mass = Fraction(1, len(model.outcomes))
    assert mass == pinned("pin_finite_law")
    assert sum(mass for outcome in model.outcomes if outcome.T < 3) == pinned("pin_chance")


def test_entropy_of_eight_equally_likely_values():
    assert entropy([1] * 8) == bits("pin_entropy")


def test_entropy_given_the_parity():
    model = TinyModel([(n,) for n in range(8)], order=1, rank=1, bound=1, samples=0)
    model.outcomes = [Outcome(T=n, X=(), Y=(n % 2,)) for n in range(8)]
    assert model.H("T", "Y") == bits("pin_entropy_given")
