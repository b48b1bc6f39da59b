"""The Coq definitions of codes agree with the Python code."""

import numpy as np
from formal_examples import pinned

from verify.maths.packing.construction import scaled_distance, signs
from verify.maths.packing.pairs import extreme_pairs

CODE = np.array(signs("+++++ ----+"))


def test_sign_dot_is_the_inner_product():
    least, greatest = extreme_pairs(CODE)
    assert least.inner == greatest.inner == pinned("pin_sign_dot")


def test_least_threshold_of_a_code_is_its_largest_inner_product_in_size():
    assert max(abs(pair.inner) for pair in extreme_pairs(CODE)) == pinned("pin_is_code")


def test_largest_member_of_a_packing_has_the_rank_as_its_norm():
    rank = 2
    # In dimension 1, the tensor n is the sum of n copies of the sign vector (1).
    allowed = [n for n in range(1, 10) if scaled_distance([(1,)] * n, [], order=1) <= rank**2]
    assert max(allowed) == pinned("pin_is_packing")
