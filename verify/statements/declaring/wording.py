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
    "At five sizes (d, ℓ, r): (16, 2, 1), (9, 3, 1), (8, 4, 1), (14, 3, 2) and (32, 2, 2), each with N = 2ℓ²rd + 1 < "
    "N*, one integer design is shown by exact linear algebra to send no nonzero tensor of rank at most 2r to zero. "
    "The designs that fail then lie in a proper algebraic set, which every law with a density misses."
)
