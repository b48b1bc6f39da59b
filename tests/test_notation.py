"""The plain notation as HTML and as LaTeX."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.render.notation import as_html, as_latex


def without_italics(text):
    return re.sub("</?(var|span)[^>]*>", "", str(as_html(text)))


@pytest.mark.parametrize(
    ("plain", "as_tags", "as_commands"),
    [
        ("N_α", "N<sub>α</sub>", r"N_{\alpha}"),
        ("2^(−d)", "2<sup>−d</sup>", "2^{-d}"),
        ("T_(i_1…i_ℓ)", "T<sub>i<sub>1</sub>…i<sub>ℓ</sub></sub>", r"T_{i_{1}\dotsi_{\ell}}"),
        ("⟨T, X^⊗ℓ⟩²", "⟨T, X<sup>⊗ℓ</sup>⟩<sup>2</sup>", r"\langleT,\allowbreakX^{\otimes\ell}\rangle^{2}"),
        ("u_j^⊗(ℓ−1)", "u<sub>j</sub><sup>⊗(ℓ−1)</sup>", r"u_{j}^{\otimes(\ell-1)}"),
        ("r^0.98/4", "r<sup>0.98</sup>/4", "r^{0.98}/4"),
        ("D_{α_j−1}", "D<sub>α<sub>j</sub>−1</sub>", r"D_{\alpha_{j}-1}"),
        ("P_α′", "P<sub>α′</sub>", r"P_{\alpha^{\prime}}"),
        ("K_ij", "K<sub>ij</sub>", "K_{ij}"),
        ("rank_CP", "rank<sub>CP</sub>", r"\operatorname{rank}_{CP}"),
        ("T̂ = T*", "T̂ = T*", r"\hat{T}=T^{*}"),
        ("x′²", "x′<sup>2</sup>", r"x^{\prime}{}^{2}"),
        ("N ≥ 2rd", "N ≥ 2rd", r"N\ge2rd"),
        ("a < 1,000", "a &lt; 1,000", "a<1{,}000"),
    ],
)
def test_a_formula(plain, as_tags, as_commands):
    assert without_italics(plain) == as_tags
    assert as_latex(plain).replace(" ", "") == rf"\({as_commands}\)"


def test_words_and_punctuation_stay_outside_formulas():
    assert as_latex("So a net of C^d, if r is 2.") == r"So a net of \(C^{d}\), if \(r\) is 2."
    assert as_latex("If −log f is of order rd") == r"If \(-\operatorname{log}f\) is of order \(rd\)"
    assert as_latex("at q = (1, 1)") == r"at \(q=(1,\allowbreak 1)\)"
    assert as_html("A row v is an ε-net") == "A row <var>v</var> is an <var>ε</var>-net"


@pytest.mark.parametrize(
    "text",
    ["my_file.csv", "x_1.csv", "sharp_lower", "x_data", "data/run_2", "--as-printed", "i.i.d.", "it's (a)", "<b>"],
)
def test_a_name_stays_text(text):
    assert as_html(text) == html.escape(text).replace("&#x27;", "&#39;")
    assert not re.search(r"(?<!\\)[_^]", as_latex(text))


def test_special_characters_are_escaped():
    assert as_latex(r"\input{f} $5 & 10% #1") == r"\(\backslash\)input\(\{\)f\(\}\) \$5 \& 10\% \#1"
    assert as_latex("Bézout 字") == r"B\'{e}zout (U+5B57)"


@given(st.text("xab12_^(){}<>&\"'\\$%α′²≤, \n"))
def test_no_character_is_lost_and_no_other_tag_is_made(text):
    bare = re.sub('</?(var|sub|sup|span)( style="[^"]*")?>', "", str(as_html(text)))
    assert "<" not in bare
    marks = {ord(mark): None for mark in "_^(){}"} | {ord("²"): "2"}
    assert html.unescape(bare).translate(marks) == text.translate(marks)
    assert as_latex(text).isascii()


def test_deep_scripts_do_not_exhaust_the_stack():
    assert as_html("x^(" * 1500 + ")" * 1500).count("<sup>") == 8


@pytest.mark.parametrize("text", ["see [ZK23]", "see [EGKZ20, Theorem 3]", "It holds. If so, stop."])
def test_a_citation_or_a_short_word_is_no_product(text):
    assert as_html(text) == text
