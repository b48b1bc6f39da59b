"""The Coq definitions of codes agree with the Python code."""

import numpy as np
from formal_examples import pinned

from verify.maths.packing.construction import signs
from verify.maths.packing.pairs import extreme_pairs

CODE = np.array(signs("+++++ ----+"))


def test_sign_dot_is_the_inner_product():
    least, greatest = extreme_pairs(CODE)
    assert least.inner == greatest.inner == pinned("pin_sign_dot")


def test_least_threshold_of_a_code_is_its_largest_inner_product_in_size():
    assert max(abs(pair.inner) for pair in extreme_pairs(CODE)) == pinned("pin_is_code")
