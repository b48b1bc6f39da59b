"""For each claim that reaches its own verdict: a change that makes it false, and the options to run it with."""

from flint import fmpq

from verify.maths import identify, laws
from verify.maths.laws import infimum


def with_constant(name):
    def change(monkeypatch):
        monkeypatch.setattr(laws.SecondMomentBound, name, fmpq(6001, 1000))
        return {"law": "normal", "dim": 3, "order": 3}

    return change


def overstated_infimum(monkeypatch):
    monkeypatch.setattr(infimum, "dimension_free", lambda _: fmpq(6001, 1000))
    return {"law": "normal", "dim": "all", "order": 3}


def wrong_formula(monkeypatch):
    monkeypatch.setattr(laws, "sharp_formula", lambda *_: laws.SharpFormula([[fmpq(-6001, 1000)], [fmpq(1)]], 6))
    return {"law": "normal", "dim": "all", "order": 3}


def too_few_samples(_):
    """Fewer samples than the tensors of rank 4 have dimensions."""
    return {"dim": 6, "order": 2, "rank": 2, "samples": 17}


def one_integer_sample_fewer(monkeypatch):
    least_samples = identify.FailureBound.least_samples
    monkeypatch.setattr(identify.FailureBound, "least_samples", lambda *arguments: least_samples(*arguments) - 1)
    return {}


FALSE_VERSIONS = {
    ("prop_3_1", "empty_intersection"): too_few_samples,
    ("thm_2_1", "recovers_all"): too_few_samples,
    ("thm_2_2", "unique_network"): too_few_samples,
    # A million samples are more than N*, and leave no doubt about the tensor.
    ("thm_2_5", "lower_bound"): lambda _: {"dim": 100, "order": 3, "rank": 1, "samples": 10**6},
    ("thm_2_5", "no_loss_in_the_exponent"): lambda _: {"dim": 100, "order": 3, "rank": 1, "samples": 10**6},
    ("thm_2_5", "upper_bound"): one_integer_sample_fewer,
    ("prop_4_7", "bound"): with_constant("paper_constant"),
    ("prop_4_7", "dimension_free"): with_constant("dimension_free_constant"),
    ("prop_4_7", "infimum"): overstated_infimum,
    ("prop_4_7", "sharp_formula"): wrong_formula,
    ("prop_4_7", "constant"): lambda _: {"law": "normal", "dim": 3, "order": 3, "constant": "6.001"},
}
