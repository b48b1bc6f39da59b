"""Where the paper's argument has a hole, though no printed line is false. No computation can witness one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Gap:
    """`statements` holds the ids of the statements that it concerns."""

    title: str
    text: str
    remedy: str
    statements: tuple[str, ...]


GAPS = (
    Gap(
        title="The proof never shows that (20) tends to 0",
        text="The proof of Proposition 3.1 bounds the chance of failure by the sum of (19) and (20). It shows that "
        "(19) tends to 0 with ε, and then concludes. The term (20), the chance that some input is longer than "
        "log(1/ε)^(1/ℓ), is not mentioned again. Theorems 2.1 and 2.2 are derived from this proposition.",
        remedy="One sentence closes it. N and d are fixed, so the longest input has a finite length, while "
        "log(1/ε)^(1/ℓ) grows without bound. By Markov's inequality, (20) is at most N·d·m_2/log(1/ε)^(2/ℓ), where m_2 "
        "is the law's second moment.",
        statements=("prop_3_1", "thm_2_1", "thm_2_2"),
    ),
    Gap(
        title="“Essentially tight” compares two different models",
        text="After Theorem 2.5 the paper says that it “suggests that Theorem 2.1 is essentially tight”, and the "
        "abstract calls the bounds “near-optimal”. But Theorem 2.1 is an upper bound for inputs with a log-concave "
        "density, and Theorem 2.5 a lower bound for bounded integer inputs. No law is of both kinds, and the lower "
        "bound counts the values that a label can take, which has no counterpart for a density. The paper leaves the "
        "continuous case to future work, so in neither model does it have both bounds.",
        remedy="Say that tightness is a conjecture, or prove both bounds in one model. For entries uniform on the "
        "integers in [−B, B] with 2B + 1 > ℓ, Bézout's theorem and the Schwartz–Zippel lemma show that of order rd "
        "samples suffice at a fixed ℓ and a fixed chance of failure. That argument is this audit's own, and is not "
        "peer reviewed.",
        statements=("thm_2_1", "thm_2_5"),
    ),
)
