"""What the report says, and how a real browser shows and prints it."""

import io
import re
import shutil
import unicodedata
from dataclasses import replace
from fractions import Fraction
from html.parser import HTMLParser

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

import verify
from verify.audit import paper
from verify.coq import sources
from verify.render import formulas, html, notation, words
from verify.results import Verdict, errata_of
from verify.runtime.jobs import unfinished
from verify.statements import all_statements
from verify.statements.gaps import GAPS

PHONE, DESK = 390, 1280
STATEMENTS = {statement.id: statement for statement in all_statements()}


class Page(HTMLParser):
    """`prose` is the text of the body outside code, and `within` the text of each element that has an id."""

    def __init__(self, text):
        super().__init__()
        self.open, self.tags, self.ids, self.links, self.prose, self.within = [], set(), [], set(), "", {}
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for key, value in attributes if key == "id"]
        self.links |= {value for key, value in attributes if key.endswith(("href", "src"))}
        if tag not in ("meta", "link", "br"):
            self.open.append((tag, dict(attributes).get("id")))

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, data):
        data = re.sub(r"\s+", " ", data)
        if not any(tag in ("code", "head") for tag, _ in self.open):
            self.prose += data
        for _, name in self.open:
            self.within[name] = self.within.get(name, "") + data


def shown(sentence):
    return Page(notation.as_html(sentence)).prose


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    return path, verify.report(path)


@pytest.fixture(scope="module")
def page(report):
    return Page(report[0].read_text(encoding="utf-8"))


def page_with(results, changed):
    results = [changed if result.id == changed.id else result for result in results]
    return Page(html.report_page(results, paper.dependencies(), []))


def test_it_is_one_file_whose_links_all_lead_somewhere(page):
    assert len(page.ids) == len(set(page.ids))
    assert {link for link in page.links if not link.startswith("#")} == {"https://arxiv.org/abs/2502.05134", "data:,"}
    assert {link[1:] for link in page.links if link.startswith("#")} <= set(page.ids)
    assert "script" not in page.tags


def test_the_prose_names_no_program_flag_or_file_and_is_typeset(page):
    # In MathML, the hat of T̂ is a caret.
    slips = re.finditer(r"--[a-z]|\w_[\w(]|[^\WT]\^|\\|proofs/|\.(?:md|py|v|toml)\b", page.prose)
    assert [page.prose[slip.start() - 30 : slip.end() + 30] for slip in slips] == []


def test_it_leads_with_the_theorems_then_gaps_and_errors_then_the_work_left(page, report):
    assert [name for name in page.ids if name in ("findings", "gaps", "by-hand")] == ["findings", "gaps", "by-hand"]
    assert "hold, as corrected, at the sizes that this run covers" in page.within["findings"]
    assert shown("d = 16, ℓ = 2, r = 1, N = 129") in page.within["findings"]
    assert "incomplete" not in page.within["findings"]
    for gap in GAPS:
        assert shown(gap.text) in page.within["gaps"]
    for _, _, erratum in errata_of(report[1]):
        assert (shown(erratum.effect) in page.within["gaps"]) == (erratum.severity == "error")


def test_what_is_left_by_hand_follows_the_claims(page, report):
    for claim in (claim for result in report[1] for claim in result.claims):
        assert (shown(claim.says) in page.within["assumed"]) == (claim.verdict == "assumed")
        if claim.role == "step" and claim.verdict == "checked":
            assert shown(claim.says) in page.within["by-hand"]
    assert "A nonzero polynomial vanishes with probability 0" in page.within["left-to-prose"]


def test_each_statement_carries_its_evidence(page):
    for name, statement in STATEMENTS.items():
        for sentence in (*statement.hypotheses, statement.computed):
            assert shown(sentence) in page.within[name]
    for listed in sources.listed_claims():
        assert re.search(rf"{listed.theorem} \S", page.within[listed.statement])
    main = page.within["thm_2_1"]
    assert page.within["argument-thm_2_1"] in main
    assert "(2 * r * d <= N)%N" in main
    assert "not rechecked in this run" in main
    assert "It needs no cited result" in main
    assert "It assumes" not in main
    assert "It assumes Theorem 4.4" in page.within["lemma_4_5"]


def test_each_erratum_gives_both_sides_and_its_statement_names_it(page, report):
    for number, (result, _, erratum) in enumerate(errata_of(report[1]), 1):
        for sentence in (erratum.severity, erratum.failure.left.value, erratum.failure.right.value):
            assert shown(sentence) in page.within[f"erratum-{number}"]
        assert f"corrected: erratum {number}" in page.within[result.id]


def test_a_run_that_timed_out_says_that_its_lists_are_incomplete(report):
    page = page_with(report[1], unfinished("thm_2_5"))
    assert "This run proves 3 of the 4 main theorems" in page.within["findings"]
    for section in ("findings", "gaps", "by-hand", "errata"):
        assert "is incomplete" in page.within[section]
    assert "There are at least" in page.within["errata"]
    assert "--" not in page.prose


def test_a_refuted_theorem_is_not_said_to_hold(report):
    (sound,) = [result for result in report[1] if result.id == "thm_2_1"]
    false = replace(sound.claims[0], verdict=Verdict.REFUTED, witness={"dim": 7, "tensor": "<b>"})
    page = page_with(report[1], replace(sound, claims=(false,)))
    assert "theorems hold" not in page.within["findings"]
    assert "1 is refuted" in page.within["findings"]
    assert "The witness: d = 7, tensor <b>" in page.within["thm_2_1"]


def test_the_table_holds_the_constants(report):
    """At d = 1 the best constant is E[X^(2ℓ)]: 15 for the normal law, 4! for the exponential, 1/7 for the uniform."""
    text = report[0].read_text(encoding="utf-8")
    rows = re.findall(r'<th scope="row">1</th><td>([\d.]+)</td><td>([\d.]+)</td>', text)
    for (lower, upper), moment in zip(rows, (15, 24, Fraction(1, 7)), strict=True):
        assert Fraction(lower) <= moment <= Fraction(upper) <= Fraction(lower) * Fraction("1.001")


def test_breaking_a_formula_keeps_its_symbols_in_order():
    broken = formulas.displayed(r"a+b\le(c-d)\quad\text{if}\quad x=-1")
    assert re.sub(r"\s", "", Page(broken).prose) == "a+b≤(c−d)ifx=−1"
    assert (broken.count('"clause"'), broken.count('form="infix"')) == (4, 4)


def test_the_install_line_is_the_readmes(page, request):
    assert f"\n{words.INSTALL} && " in (request.config.rootpath / "README.md").read_text(encoding="utf-8")
    assert words.INSTALL in page.within["reproduce"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs Chromium: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser, report):
    with browser.new_context(offline=True, viewport={"width": DESK, "height": 800}) as context:
        tab = context.new_page()
        requested = []
        tab.on("request", lambda request: requested.append(request.url))
        tab.goto(report[0].as_uri())
        yield tab
        assert requested == [report[0].as_uri()]


# What reaches past either side of the page's column, or of the formula that holds it.
CUT_OFF = """() => [...document.querySelectorAll('main *:not(svg *, math *), nav a')].filter(element => {
    const box = element.getBoundingClientRect();
    const room = (element.parentElement.closest('.formula, main') ?? document.body).getBoundingClientRect();
    const right = element.tagName == 'math' ? element.lastElementChild?.getBoundingClientRect().right : 0;
    return box.width && (box.left < room.left - 1 || Math.max(box.right, right) > room.right + 1);
}).map(element => element.textContent.slice(0, 80))"""
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"


@pytest.mark.parametrize(("media", "width"), [("screen", PHONE), ("screen", DESK), ("print", 670)])
def test_nothing_is_cut_off(tab, media, width):
    """670 pixels are the width of an A4 page within its margins."""
    tab.emulate_media(media=media)
    tab.set_viewport_size({"width": width, "height": 800})
    tab.evaluate(UNFOLD)
    assert tab.evaluate(CUT_OFF) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    tab.evaluate("document.querySelector('.formula').innerHTML = `<math><mn>${'1'.repeat(200)}</mn></math>`")
    assert tab.evaluate(CUT_OFF) != []


def test_on_a_phone_the_graph_and_the_navigation_can_be_used(tab):
    tab.set_viewport_size({"width": PHONE, "height": 800})
    boxes = [box.bounding_box() for box in tab.locator(".graph:visible rect").all()]
    assert len(boxes) == len(STATEMENTS)
    assert all(box["height"] >= 44 and 0 <= box["x"] <= PHONE - box["width"] for box in boxes)
    assert tab.locator(".graph:visible .edge").count() == sum(len(each.uses) for each in STATEMENTS.values())
    tab.locator(".graph:visible a", has_text="Lemma 6.1").click()
    bar, heading = tab.locator("nav").bounding_box(), tab.locator("#lemma_6_1 h3").bounding_box()
    assert bar["y"] == 0
    assert bar["height"] <= heading["y"] < 200


def test_a_fold_opens_by_its_summary_or_by_a_link_into_it(tab):
    claim = tab.locator("#thm_2_1 .claim").first
    assert not claim.is_visible()
    tab.locator("#thm_2_1 summary", has_text="claims").click()
    assert claim.is_visible()
    tab.evaluate("location.hash = 'argument-prop_4_7'")
    assert tab.locator("#argument-prop_4_7").is_visible()


def test_the_dark_theme_reaches_the_plots_and_not_the_printer(tab):
    def brightness(selector, name):
        colour = tab.locator(selector).first.evaluate(f"element => getComputedStyle(element).{name}")
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    for media, is_dark in (("screen", True), ("print", False)):
        tab.emulate_media(media=media, color_scheme="dark")
        assert (brightness("body", "backgroundColor") < 60) == is_dark
        assert (brightness(".plot text", "fill") > 190) == is_dark


@pytest.mark.parametrize("paper_size", ["A4", "Letter"])
def test_the_printed_report_holds_every_claim_and_every_box(tab, report, paper_size):
    pages = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(tab.pdf(format=paper_size))).pages]

    def squeezed(text):
        return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))

    (graph,) = [squeezed(text) for text in pages if "An arrow points" in text]
    printed = squeezed("".join(re.sub(r"\d+ of \d+\s*$", "", text) for text in pages))
    printed = printed[printed.index("Inthepapersordereachascorrected") :]
    for result in report[1]:
        assert squeezed(STATEMENTS[result.id].title + result.verdict) in graph
        for claim in result.claims:
            assert squeezed(shown(claim.says)) in printed
    for listed in sources.listed_claims():
        assert squeezed(shown(listed.says)) in printed
