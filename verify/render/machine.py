"""Results for programs: JSON and JUnit XML."""

import re
from collections.abc import Iterator, Sequence

from verify.results import Result, Role, Verdict, json_document

_OUTCOMES = {Verdict.REFUTED: "failure", Verdict.UNDECIDED: "error", Verdict.ASSUMED: "skipped"}
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def results_json(results: Sequence[Result]) -> str:
    return json_document(results=[result.to_json() for result in results])


def _tests(result: Result) -> Iterator[tuple[str, str | None, str]]:
    """Name, outcome and message. A case file or certificate is one test; otherwise each claim is."""
    if result.file:
        if result.fault or result.malformed:
            yield result.file, "error", "; ".join(result.problems)
        elif result.is_unfinished_check:
            yield result.file, "error", result.scope
        elif result.problems:
            yield result.file, "failure", "; ".join(result.problems)
        else:
            yield result.file, None, result.scope
        return
    for claim in result.claims:
        outcome = _OUTCOMES.get(claim.verdict)
        if outcome and claim.role is Role.EXTRA and claim not in result.own_mistakes + result.formal_gaps:
            outcome = "skipped"
        yield claim.id, outcome, f"{claim.verdict}: {claim.scope}"


def junit(results: Sequence[Result]) -> bytes:
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites", name="verify")
    for result in results:
        suite = ElementTree.SubElement(root, "testsuite", name=result.id)
        for name, outcome, message in _tests(result):
            name, message = _NOT_XML.sub("\ufffd", name), _NOT_XML.sub("\ufffd", message)
            test = ElementTree.SubElement(suite, "testcase", classname=result.id, name=name)
            if outcome:
                ElementTree.SubElement(test, outcome, message=message)
            ElementTree.SubElement(test, "system-out").text = message
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        element.attrib.update({key: str(len(element.findall(f".//{tag}"))) for key, tag in counted.items()})
    del root.attrib["skipped"]  # Jenkins' schema allows it on a suite only
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
