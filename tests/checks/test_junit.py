from xml.etree import ElementTree


def test_junit_keeps_text_as_text(project):
    project.memory("m", "The cache is cold.", ["cache", "<b>&zebra\x01"])
    project.fails("test", "--junit", "out/report.xml")
    suite = ElementTree.parse(project.root / "out/report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite[1].get("name") == "<b>&zebra\ufffd"


def test_junit_makes_no_file_named_dash(project):
    assert project.fails("test", "--junit", "-", code=2)["error"] == "usage"
