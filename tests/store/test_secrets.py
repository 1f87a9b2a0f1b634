import json

import pytest

from tests.support.adding import CANDIDATE, refused

KEY = "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEowIBAAKCAQEA0q9x\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    "secret",
    [
        KEY,
        "ghp_" + "a1B2" * 9,
        "AKIA" + "Q7RT2LMN4PXW9ZKD",
        "sk-ant-api03-" + "x1Y2" * 9,
        "postgres://app:" + "s3cr3tpw9@db/x",
        "postgres://app:" + "%40s3cr3tpw9@db/x",
        "smtp://me@example.com:" + "JsHAI8079HAM@mail:587",
        "postgres://app:" + "wJalr/K7MDENG9bPx@db/x",
        "postgres://app:" + "$ecr3tPw9xyz@db/x",
        "AGE-SECRET-KEY-1" + "Q7RT2L" * 10,
        "dckr_pat_" + "a1B2" * 7,
        "jdbc:postgresql://db/x?user=app&password=" + "s3cr3tpw9xyz1",
        "AccountKey=" + "q1W2" * 21 + "==",
    ],
)
@pytest.mark.parametrize("field", ["content", "source", "queries", "notes"])
def test_secret_is_refused_and_not_echoed(project, secret, field):
    result = refused(project, {**CANDIDATE, field: f"Use\n{secret}"}, "--force")
    assert result["error"] == "secret"
    assert secret[-12:-4] not in json.dumps(result)
    assert field == "notes" or f"'{field}'" in result["message"]


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "The tenant is 123e4567-e89b-12d3-a456-426614174000.",
        "Use mysql://app:%DB_PASS%@db, mysql://app:$DB_PASS@db or jdbc:mysql://db?password=***.",
        "Open http://localhost:8080?email=a@example.com or http://localhost:8080/Users/Ab3cdefg@x.",
        "Install git+ssh://git@example.com:Team2/repository@main with s3://u:$S3_KEY@host.",
        "Set API_KEY=<your key> first.",
        "Use postgres://app:${PASSWORD}@db/x or https://example.com:8080/a@b.",
        "The task-scheduler-runs-every-five-minutes job uses sk-learn.",
    ],
)
def test_what_only_looks_secret_is_accepted(project, text):
    assert project.ok("add", text, "--untested")["status"] == "added"
