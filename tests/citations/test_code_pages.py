from hashlib import sha256

from memory_cli.citations.text import CitedFile

# Latin-1 on the second line, below a line that is valid UTF-8.
MIXED = "# naïve\n".encode() + "name = 'café'\n".encode("latin-1")


def test_a_digest_from_the_first_release_still_matches():
    digest = sha256(" ".join(MIXED.decode("latin-1").split()).encode()).hexdigest()
    assert CitedFile("a.py", b"\n" + MIXED).locate({"digest": digest, "lines": "1-2"}) == (2, 3)


def test_a_byte_that_is_not_unicode_counts_in_a_digest():
    citation = {"digest": CitedFile("a.py", MIXED).digest((1, 2))}
    assert CitedFile("a.py", MIXED).locate(citation) == (1, 2)
    assert CitedFile("a.py", MIXED.replace(b"\xe9", b"\xe8")).locate(citation) is None
