"""Results for programs: JSON and JUnit XML."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from verify.results import Result, Role, Verdict
from verify.version import FORMAT, __version__

_OUTCOMES = {Verdict.REFUTED: "failure", Verdict.UNDECIDED: "error", Verdict.ASSUMED: "skipped"}
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def json_document(**content: Any) -> str:
    return json.dumps({"format": FORMAT, "version": __version__, **content})


def results_json(results: Sequence[Result]) -> str:
    return json_document(results=[result.to_json() for result in results])


def _tests(result: Result) -> Iterator[tuple[str, str | None, str]]:
    """Name, outcome and message. A case file or certificate is one test; otherwise each claim is."""
    if result.file:
        outcome = "error" if result.fault or result.malformed else "failure" if result.problems else None
        yield result.file, outcome, "; ".join(result.problems) or result.scope
        return
    for claim in result.claims:
        counts = claim.role is not Role.EXTRA or claim in result.own_mistakes
        outcome = _OUTCOMES.get(claim.verdict)
        yield claim.id, outcome if counts or not outcome else "skipped", f"{claim.verdict}: {claim.scope}"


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
