"""A test run as JUnit XML, for a CI system to show."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from memory_cli.checks.suite import SuiteResult
from memory_cli.index.corpus import FAULTS
from memory_cli.store.cases import Case


def junit_report(cases: list[Case], result: SuiteResult, *, strict: bool) -> bytes:
    """One test for each query and prompt. A failure that does not fail the run shows as skipped."""
    suite = Element("testsuite", name="memory-cli", time=f"{result.elapsed_ms / 1000:.3f}")
    failures = {(failure.memory_id, failure.probe): failure for failure in result.failures}
    for case in cases:
        for probe in case.probes:
            name = probe.text if probe.kind == "query" else f"{probe.kind}: {probe.text}"
            test = SubElement(
                suite, "testcase", classname=_xml_safe(case.memory_id), name=_xml_safe(name)
            )
            if failure := failures.get((case.memory_id, probe)):
                tag = "failure" if strict or failure.severity == "blocking" else "skipped"
                SubElement(test, tag, message=_xml_safe(failure.message), type=failure.reason)
    for notice in result.warnings:
        if strict or (result.unreadable and notice.code in FAULTS):
            test = SubElement(suite, "testcase", classname=notice.code, name=_xml_safe(notice.path))
            SubElement(test, "error", message=_xml_safe(notice.message))
    suite.set("tests", str(len(suite)))
    for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"*/{tag}"))))
    report = Element("testsuites")
    report.append(suite)
    indent(report)
    return bytes(tostring(report, encoding="utf-8", xml_declaration=True)) + b"\n"


def _xml_safe(text: str) -> str:
    """Replace the characters that XML does not allow, even escaped."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
