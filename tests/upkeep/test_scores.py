from tests.support.usage import START, day, log, score


def test_activation_adds_up_use_and_halves_in_thirty_days(cited):
    cited.ok("search", "uploads", *day(0))
    cited.ok("show", "retries", *day(0))
    cited.ok("feedback", "retries", "useful", *day(0))
    for unrecorded in (["search", "uploads", "--no-record"], ["test"], ["bench"]):
        cited.ok(*unrecorded, *day(0))
    cited.ok("feedback", "retries", "not", *day(0))
    cited.ok("feedback", "retries", "useful", "--dry-run", *day(0))
    assert [score(cited, on)["activation"] for on in (0, 30)] == [2.75, 1.38]
    log(cited, "retrieved", ["retries"], times=30)
    assert score(cited)["activation"] == 20
    assert cited.git("status", "--porcelain") == ""


def test_ema_counts_injections_and_halves_in_three_days(cited):
    log(cited, "injected", ["retries"], times=4)
    assert [score(cited, on)["ema"] for on in (0, 3)] == [4, 2]
    assert score(cited)["activation"] == 0


def test_volatile_code_is_checked_sooner(cited, monkeypatch):
    log(cited, "retrieved", ["retries"], times=7)
    assert not score(cited)["due"]
    log(cited, "retrieved", ["retries"])
    assert score(cited)["due"]
    log(cited, "retrieved", ["retries"], times=12)
    cited.ok("verify", "--due", *day(0))
    assert [score(cited, on)["due"] for on in (11, 13.9, 14.1)] == [False, False, True]
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, START.isoformat())
    for number in range(9):
        cited.write("src/net.py", cited.read("src/net.py") + f"x = {number}\n")
        cited.commit()
    assert [score(cited, on)["volatility"] for on in (1, 91)] == [0.1, 0]
    assert [score(cited, on)["due"] for on in (9.9, 10.1)] == [False, True]


def test_scores_filter_sort_and_cut(stale):
    for number in range(21):
        stale.memory(f"m{number}", f"Fact {number}.", tags=["odd"] * (number % 2))
    log(stale, "retrieved", ["m3"])
    log(stale, "injected", ["m4"])

    def ids(*flags):
        return [row["id"] for row in stale.ok("scores", *flags)["scores"]]

    firsts = [ids("--sort", by, "--limit", 1) for by in ("activation", "ema", "volatility")]
    assert firsts == [["m3"], ["m4"], ["retries"]]
    assert (len(ids()), len(ids("--all")), len(ids("--tag", "odd"))) == (20, 22, 10)
    assert stale.ok("scores")["omitted"] == 2
    assert ids("--needs-review") == ["retries"]
    assert "verify --due" in stale.text("scores")
