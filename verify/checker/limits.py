"""The largest instances that the checker takes on. They bound its time and memory, and no proof depends on them."""

ORDER = 1_000
RANK = 10**100
PRIME = 2**62  # so that a residue fits a machine word
MATRIX_ENTRIES = 650_000_000
MATRIX_BITS = 10**11
COLUMN_DIGITS = 1_100  # of N*, the number of entries of a symmetric tensor

MOMENT_BITS = 10**7
BALL_BITS = 250_000
FORMULA_LENGTH = 1_000
FORMULA_DEPTH = 55
FORMULA_DEGREE = 100
RISING_FACTORS = 200_000
DECIDING_BITS = 8_192  # to compare the arguments of a law
SIGN_BITS = 512
DENSITY_CELLS = 10_000
PRECISION_TRIES = 7
POLYNOMIAL_DEGREE = 1_000
DIMENSION = 10**9
SECOND_MOMENT_ORDER = 100
BLOCK_ROWS = 2_500
FILLINGS = 500_000
CONSTANT_BITS = 10**8
SUPPORT_ROWS = 2_500
CENTRE_BITS = 10**6

PACKING_ROWS = 100_000
PACKING_SEARCH_ROWS = 6_000
PACKING_STEPS = 10**10

SPLIT_DIMENSION = 17  # the search has up to C(2d, d) steps
SPLIT_MINORS_DIMENSION = 16  # the minors of two sizes are held at once
MINORS_DEGREE = 200
ENCLOSURE_EQUATIONS = 5_000
