"""The hypotheses, and the accounts of what was computed, that several statements share."""

LOG_CONCAVE = "The law is log-concave, with a density on the real line."
INDEPENDENT_INPUTS = "The N inputs are independent, and the d entries of each are independent draws from that law."
INDEPENDENT_ENTRIES = "The d entries of X are independent draws from that law."
PACKING_SIZES = (
    "The order is ℓ ≥ 101.",
    "The rank is r = o(d^50/(log d)^50).",
    "Both d and r are sufficiently large.",
)
ONE_GOOD_DESIGN = (
    "The sizes (d, ℓ, r) are (16, 2, 1), (9, 3, 1), (8, 4, 1), (14, 3, 2) and (32, 2, 2), each with "
    "N = 2ℓ²rd + 1 < N*. At each, exact linear algebra shows that on one integer design no nonzero tensor of rank at "
    "most 2r measures zero, even among complex tensors and their limits. The designs that fail then lie in a proper "
    "algebraic set, which has probability 0 under every law with a density."
)
