"""Write every certificate in proofs/certificates again: python proofs/regenerate.py"""

from itertools import product
from pathlib import Path

import verify

CERTIFICATES = {
    "thm_2_3_d5_order4": ("thm_2_3", {"dim": 5, "order": 4}),
    "kernel_signs_d5_order4": ("kernel", {"file": list(product((1, -1), repeat=5)), "order": 4}),
    "kernel_signs_d6_order2": ("kernel", {"file": list(product((1, -1), repeat=6)), "order": 2}),
    "prop_2_4_d24_order101_r3": ("prop_2_4", {"dim": 24, "order": 101, "rank": 3}),
    "packing_crowded_d16_order2_r5": ("packing", {"dim": 16, "samples": 60, "order": 2, "rank": 5, "seed": 1}),
    "identify_signs_refuted": ("identify", {"file": list(product((1, -1), repeat=4)), "order": 2, "rank": 1}),
    "identify_irrational_collision": ("identify", {"dim": 5, "samples": 15, "order": 3, "rank": 2}),
    "identify_complement_property": ("identify", {"dim": 8, "samples": 15, "order": 4, "rank": 1}),
    "recover_d5_order3_r2_n20": ("recover", {"dim": 5, "samples": 20, "order": 3, "rank": 2, "require": "unique"}),
    "recover_normal_d6_order3_r2_n24": (
        "recover",
        {"law": "normal", "dim": 6, "samples": 24, "order": 3, "rank": 2, "require": "isolated"},
    ),
    "polys_laplace_12": ("polys", {"law": "laplace", "degree": 12}),
    "prop_4_7_exponential_d8_order4_sharp": ("prop_4_7", {"law": "exponential", "dim": 8, "order": 4, "constant": 24}),
    "prop_4_7_exponential_d8_order4_refuted": (
        "prop_4_7",
        {"law": "exponential", "dim": 8, "order": 4, "constant": "24.000001"},
    ),
    "prop_4_7_uniform_d1000_order4": ("prop_4_7", {"law": "uniform", "dim": 1000, "order": 4}),
    "prop_4_7_normal_d1000_order6": ("prop_4_7", {"law": "normal(1,2)", "dim": 1000, "order": 6}),
}
# Theorem 2.1 at the paper's number of samples, and then at 2rd or fewer.
for dim, order, rank, samples in [
    *((16, 2, 1, 129), (9, 3, 1, 163), (8, 4, 1, 257), (14, 3, 2, 505), (32, 2, 2, 513)),
    *((3, 3, 1, 6), (4, 3, 1, 8), (3, 4, 2, 12), (7, 2, 1, 14), (6, 2, 2, 18)),
]:
    options = {"dim": dim, "order": order, "rank": rank, "samples": samples}
    CERTIFICATES[f"thm_2_1_d{dim}_order{order}_r{rank}_n{samples}"] = "thm_2_1", options

if __name__ == "__main__":
    folder = Path(__file__).parent / "certificates"
    for name, (command, options) in CERTIFICATES.items():
        result = verify.run_command(command, certificate=folder / f"{name}.json", **options)
        if result.certificate is None:
            raise SystemExit(f"{name}: {result.verdict}, {result.scope}")
        print(f"{name}: {result.verdict}")
