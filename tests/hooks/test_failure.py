import pytest

from memory_cli.hooks.failure import error_in

PROGRESS = "compiled one more module\n" * 40


@pytest.mark.parametrize(
    "error",
    [
        "Error: listen EADDRINUSE: address already in use\n    at listen (net.js:1:2)",
        "error[E0382]: use of moved value\n --> src/lex.rs:3:9",
        "thread 'main' panicked at src/lex.rs:3:9:\nindex out of bounds",
        "java.lang.IllegalStateException: closed\n\tat com.x.Cart.total(Cart.java:3)",
        "src/a.ts(3,1): error TS2304: Cannot find name 'x'.",
        "./a.go:9:2: undefined: x",
    ],
)
def test_an_error_is_picked_out_of_a_long_output(error):
    assert error_in(f"{PROGRESS}{error}\n{PROGRESS}") == error_in(error) != ""


def test_the_frames_of_a_trace_follow_its_error():
    frames = [f'  File "app/step{number}.py", line 3, in run' for number in range(9)]
    trace = "".join(f"{frame}\n    step()\n" for frame in frames)
    assert error_in(f"{trace}KeyError: 'id'").splitlines() == ["KeyError: 'id'", *frames]


def test_an_output_with_no_line_of_error_stays_whole():
    assert error_in(PROGRESS) == PROGRESS.strip()


def test_what_any_failure_says_is_dropped():
    assert error_in("npm ERR! fatal error in error.go").split() == ["in", "error.go"]
    assert error_in("no route\nexit status 1") == "no route"
    assert error_in("Command failed with exit code 137") == "with exit code 137"
