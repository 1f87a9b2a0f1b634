from memory_cli.index.segment import FACET, Document, Segment, write_segment


def test_postings_are_the_same_after_many_lookups(tmp_path):
    write_segment(tmp_path / "segment", [Document({"deploy": 3, f"{FACET}page": 1}, {})])
    segment = Segment(tmp_path / "segment")
    for _ in range(1000):
        found = [segment.postings(term) for term in ("deploy", f"{FACET}page", "absent")]
        assert found == [([0], [3]), ([0], [1]), ([], [])]
