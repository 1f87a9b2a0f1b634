import pytest

from memory_cli.citations.quoted_values import CodeChange


def changes(text, old, new, elsewhere=""):
    return [(c.old, c.new) for c in CodeChange(old, new, elsewhere).contradictions(text)]


@pytest.mark.parametrize(
    ("said", "old", "new", "corrected"),
    [
        ("v2.9.0", "v2.9.0", "v2.13.0", "v2.13.0"),
        ("2.9", '"lint@v2.9.0"', '"lint@v2.13.1"', "2.13"),
        ("0o644", "0o644", "0o600", "0o600"),
        ("0644", "0644", "0600", "0600"),
        ("0xFF", "0xFF", "0x7F", "0x7F"),
        ("8080", '"${PORT:-8080}"', '"${PORT:-9090}"', "9090"),
        ("1.2.0", '"^1.2.0"', '"1.3.0"', "1.3.0"),
        ("3.9", '">=3.9"', '">=3.10"', "3.10"),
        ("20", '"node:20-alpine"', '"node:22-alpine"', "22"),
        ("30 seconds", "30 * time.Second", "45 * time.Second", "45 seconds"),
        ("30 seconds", "30 * time.Second", "30 * time.Minute", "1800 seconds"),
        ("30s", "time.Second * 30", "time.Minute", "60s"),
        ("30 seconds", "30_000", "60_000", "60 seconds"),
        ("30-second", "Duration::from_secs(30)", "Duration::from_secs(10)", "10-second"),
        ("five minutes", "5 * 60 * 1000", "10 * 60 * 1000", "ten minutes"),
        ("5 minutes", "timedelta(minutes=5)", "timedelta(seconds=20)", "20 seconds"),
        ("5 minutes", "5.minutes", "1.hour", "60 minutes"),
        ("100 MB", "100.megabytes", "2.gigabytes", "2048 MB"),
        ("5 minutes", "Duration.ofMinutes(5)", "Duration.ofHours(1)", "60 minutes"),
        ("5 minutes", "TimeSpan.FromSeconds(300)", "TimeSpan.FromMinutes(2)", "2 minutes"),
        ("5 minutes", ":timer.minutes(5)", ":timer.seconds(20)", "20 seconds"),
        ("5 minutes", "TimeUnit.MINUTES.toMillis(5)", "TimeUnit.HOURS.toMillis(1)", "60 minutes"),
        ("5 minutes", "wait(5, TimeUnit.MINUTES)", "wait(5, TimeUnit.SECONDS)", "5 seconds"),
        ("an hour", "3600", "7200", "two hours"),
        ("4 MB", "4 << 20", "16 << 20", "16 MB"),
        ("2 MiB", "2 * 1024 * 1024", "512 * 1024", "0.5 MiB"),
        ("10,000", "10_000", "25_000", "25,000"),
        ("128k", "128_000", "200_000", "200k"),
        ("70%", "0.7", "0.5", "50%"),
        ("twice", "2", "3", "three times"),
        ("-1", "-1", "100usize", "100"),
        ("gpt-4o", '"gpt-4o"', "'gpt-4o-mini'", "gpt-4o-mini"),
        ("Postgres", '"postgres"', '"mysql"', "mysql"),
        ("src/old.py", '"src/old.py"', '"lib/new.py"', "lib/new.py"),
        ("2024-06-01", '"2024-06-01"', '"2025-01-15"', "2025-01-15"),
        ("enabled", "True", "False", "disabled"),
        ("retry_policy", "retry_policy(x)", "backoff_policy(x)", "backoff_policy"),
    ],
)
def test_a_replaced_value_is_given_in_the_entrys_words(said, old, new, corrected):
    assert changes(f"The limit is {said}.", f"LIMIT = {old}", f"LIMIT = {new}") == [
        (said, corrected)
    ]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("The timeout is 60 seconds.", "T = 60 * time.Second", "T = time.Minute"),
        ("The timeout is 30 seconds.", "TIMEOUT = 30", "TIMEOUT_MS = 30_000"),
        ("The timeout is 30 seconds.", "get(timeout=30)", "get(timeout=settings.TIMEOUT)"),
        ("The timeout is 60 minutes.", "T = 60.minutes", "T = 1.hour"),
        ("It needs Go 1.22.", "go 1.22.1", "go 1.22.5"),
        ("The timeout went from 30 to 60.", "TIMEOUT = 30", "TIMEOUT = 60"),
        ("When caching is enabled, reads are quick.", "CACHING = True", "CACHING = False"),
        ("The timeout is 30.", "timeout = 30\nworkers = 30", "timeout = 30\nworkers = 8"),
        ("It sends the result.", "def f():\n  return result", "def f():\n  return reply"),
        ("Only one of them runs.", "def f():\n  return x[1]", "def f():\n  return x[2]"),
    ],
)
def test_what_may_still_hold_is_not_contradicted(text, old, new):
    assert changes(text, old, new) == []


def test_of_two_equal_values_the_words_say_which_is_meant():
    old, new = "timeout = 30\nworkers = 30", "timeout = 60\nworkers = 30"
    assert changes("The timeout is 30.", old, new) == [("30", "60")]


def test_an_item_that_leaves_a_list_has_no_successor():
    old, new = 'X = ["en_us", "de_de"]', 'X = ["de_de"]'
    assert changes("It has en_us.", old, new) == [("en_us", None)]


def test_a_value_that_went_into_a_new_helper_is_still_there():
    old, new = "def f():\n  sleep(5 + x)", "def f():\n  pause()"
    assert changes("It waits 5 seconds.", old, new) == [("5 seconds", None)]
    assert changes("It waits 5 seconds.", old, new, "def pause():\n  sleep(5 + x)") == []


@pytest.mark.parametrize("odd", ["9" * 5000, "99**99" * 40, "1e99 << 99", "0x_", "1__", "٣ ٤", "ſ"])
def test_odd_numbers_are_no_trouble(odd):
    assert changes(f"It is {odd} or 7.", f"A = {odd}\nB = 7", "A = 0\nB = 8")[-1] == ("7", "8")


def test_a_value_needs_no_space_around_it_in_chinese_or_japanese():
    assert changes("超时时间是30秒。", "T = 30", "T = 60") == [("30", "60")]
    assert changes("リンターはv2.9.0です。", "L = v2.9.0", "L = v3.0.0") == [("v2.9.0", "v3.0.0")]
    assert changes("默认模型是gpt-4o。", 'M = "gpt-4o"', 'M = "o3"') == [("gpt-4o", "o3")]
