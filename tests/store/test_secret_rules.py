"""Keys are made at run time, so that no scanner finds one in this file."""

import random
import re
import string

import pytest

from memory_cli.store.secret_shapes import SHAPES
from memory_cli.store.secrets import mask, secrets_in

ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "b": string.ascii_letters + string.digits + "+/",
    "h": "0123456789abcdef",
    "d": string.digits,
    "c": string.ascii_uppercase + string.digits,
    "l": string.ascii_lowercase + string.digits,
}
# {a40} is forty characters of the alphabet `a`.
KEYS = """
ops_eyJ{a200} AGE-SECRET-KEY-1{c58} pat{a14}.{h64} LTAI{a20} sk-ant-api03-{u93}AA sk-ant-oat01-{u95}
ATATT3{u177}={c8} AKIA{c16} ABSK{b128} ATBB{a24}{c8} bkua_{h40} csk-{l48} CCIPAT_{a22}_{h40}
dapi{h32} dop_v1_{h64} dckr_pat_{u27} dp.st.prd.{a43} figd_{u40} fm2_{b200} ghp_{a36} ghs_{a36}
github_pat_{a22}_{a59} glpat-{u20} glrt-{u20} gldt-{u20} glpat-{u40}.01.{l9} glwt-{u20} AIza{u35}
GOCSPX-{u28} ya29.{u120} glsa_{a32}_{h8} glc_{b90} gsk_{a52} HRKU-{u60} hf_{a34}
lsv2_pt_{h32}_{h10} lin_api_{a40} nfp_{a36} NRAK-{c27} ntn_{d11}{a35} npm_{a36} nvapi-{u64}
sk-proj-{u156} sk-{a48} sk-{h32} sk_{h48} sk-or-v1-{h64} pplx-{a48} pcsk_{a6}_{a63} pscale_pw_{u43}
PMAK-{h24}-{h34} pul-{h40} pypi-Ag{u150} r8_{a37} rubygems_{h48} SG.{u22}.{u43} sntryu_{h64}
shpat_{h32} xoxb-{d13}-{d13}-{a24} xapp-1-A{c10}-{d13}-{h64} xoxe.xoxp-1-{a160} sq0csp-{u43}
sk_live_{a24} whsec_{a32} sbp_{h40} sb_secret_{u31} tskey-auth-k{a10}CNTRL-{a32} tvly-dev-{a32}
tgp_v1_{u43} hvs.{u90} vcp_{a56} xai-{a80} eyJ{u30}.eyJ{u60}.{u43} M{a25}.{u6}.{u38} {d10}:AA{u33}
https://hooks.slack.com/services/T{c10}/B{c10}/{a24} https://discord.com/api/webhooks/{d19}/{u68}
{a14}.atlasv1.{u67} AccountKey={b86}== https://a.blob.core.windows.net/c?sv=1&sig={a43}%3D
{a3}8Q~{u34} {a52}JQQJ99{a26} https://{h40}@git.example.com/a.git https://{a32}:x-oauth-basic@h/a
postgres://app:{a24}@localhost/x ghs_{d7}_eyJ{u30}.eyJ{u300}.{u86} cfut_{a40}{h8} AQ.Ab8{u47}
ddpat_{a22}_{a43} {a76}AZDO{a4} vcp_{a24} vck_{u56} A3-{c6}-{c6}-{c5}-{c5}-{c5}-{c5} AKCp{a69}
xkeysib-{h64}-{a16} bkua_{l53} bkct_{a20}.{a52} cio{a32} key_{h64} SWMTKN-1-{l50}-{l25}
dp.said.{a43} dt0c01.{c24}.{c64} essu_{b90}== eyJrIjoi{b90} sk.eyJ{u70}.{u22} mdb_sa_sk_{u40}
sha256~{u43} rnd_{a28} sntrya_{h64} xoxd-{b120} squ_{h40} sgp_{h16}_{h40} wandb_v1_{a77}
napi_{a64} acme_live_{a40} ghp\\_{a36} LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQo{b200}
LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tC{b200} LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tC{b200}
LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEUgS0VZLS0tLS0K{b200} 密钥是sk-{a48} AKIA{c16}です
令牌是eyJ{u30}.eyJ{u60}.{u43} https://hooks.slack.com/triggers/T{c10}/{d13}/{h32}
https://discord.com/api/v10/webhooks/{d19}/{u68} https://a.azurewebsites.net/api/f?code={u54}==
https://a.webhook.office.com/webhookb2/a@b/IncomingWebhook/{h32}/c
""".split()
NAMED = [
    "DB_PASSWORD={a24}",
    '"SecretAccessKey": "{b40}"',
    "aws_secret_access_key = {b40}",
    "Authorization: Bearer {u43}",
    "client_secret: '{h32}'",
    "X-Api-Key: {l32}",
    "The API key for staging is `{a32}`.",
    "run it with --token {h40}",
    "HEROKU_API_KEY={h8}-{h4}-{h4}-{h4}-{h12}",
    "Endpoint=sb://a.servicebus.windows.net/;SharedAccessKey={b43}=",
    "OPENAI_KEY={a32}",
    "GITHUB_PAT: {a40}",
    "JWT_SECRET_PROD={h32}",
    'password: str = "{a24}"',
    '"password": "{a5}({a12}],{a9}"',
    "DB_PASSWORD={a4};{a20})",
    "密码\uff1a{a24}",
    "the password was changed to {a24}",
    "Use the token `{a32}` for staging.",
    "<password>{a24}</password>",
    "| password | {a24} |",
    "name: DB_PASSWORD\n  value: {a24}",
    "aws configure set aws_secret_access_key {b40}",
    "curl -s -u admin:{a24} https://example.com",
    "mysql -u root -p{a24}",
    "https://example.com/v1?key={a32}",
    "Cookie: session={a40}",
    "root:{a24}@tcp(db:3306)/app",
    "The admin password is {a5}({a12}],{a9}",
    "DB_PW={a24}",
    "**Password:** {l32}",
    "Password (staging): {a32}",
    "The password of the read-only user on the staging replica is {a32}.",
    "Log in as admin with password {l32}",
    "{a32} is the staging API key.",
    "The Datadog API key {h32} belongs to ops.",
    "Das Passwort ist {a32}",
    "パスワード: {a32}",
    'const stripeKey = "{a32}"',
    'os.getenv("API_KEY", "{a32}")',
    '[{"name": "API_TOKEN", "value": "{a32}"}]',
    '"Authorization": "Token {h40}"',
    "SECRET_KEY = 'django-insecure-{l20}(#{l12}!={l14})'",
    "CREATE USER a IDENTIFIED BY '{a32}';",
    "docker login -u bob -p {a32} example.com",
    "curl -u bob:{h32} https://example.com",
    "Private-Lines: 1\n{b64}",
]


def fill(template, chance):
    """The text, and its longest random part."""
    parts = []

    def draw(found):
        parts.append("".join(chance.choices(ALPHABETS[found[1]], k=int(found[2]))))
        return parts[-1]

    return re.sub(r"\{(\w)(\d+)\}", draw, template), max(parts, key=len)


@pytest.mark.parametrize("template", KEYS + NAMED)
def test_every_generated_key_is_found_and_masked(template):
    chance = random.Random(template)
    for _ in range(300):
        key, random_part = fill(template, chance)
        text = f"Use {key} there"
        assert secrets_in(text), key
        assert random_part not in mask(text)


def test_every_shape_has_a_generated_key():
    for issuer, prefixes, _ in SHAPES:
        assert any(key.startswith(tuple(prefixes.split())) for key in KEYS), issuer


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
        "STRIPE_SECRET_KEY=sk_test_" + "4eC39HqLyjWDarjtT1zdp7dc",
        "Authorization: Bearer YOUR_TOKEN",
        "https://oauth2:YOUR_ACCESS_TOKEN@git.example.com/a.git",
        "GITLAB_TOKEN=glpat-xxxxxxxx",
        "api_key = 'sk-1234567890abcdefghijklmnop'",
        "uses: docker://node:20-alpine@sha256:" + "9f3a1c7e" * 8,
        "postgres://app:testpass1@localhost:5432/test",
        "redis://:hunter2@127.0.0.1:6379",
        "Merge the branch sk-1234-RefactorAuthenticationFlow first.",
        "token = self._refreshAccessToken2",
        "password: settings.DATABASE_PASSWORD_V2",
        "secret: projects/123456789012/secrets/db-password/versions/3",
        '"nextPageToken": "CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA"',
        "Fix the token 9fceb02d0ae598e95dc970b74767f19372d61af8 broke.",
        "CACHE_KEY=9fceb02d0ae598e95dc970b74767f193",
        "RECAPTCHA_SITE_KEY=6LfQx7wpZk3VbN9qJd2RzYtGm",
        "SIGNING_KEY_ID=9fceb02d0ae598e95dc970b74767f193",
        'token = "^[A-Za-z0-9]{32}(?:-[a-f0-9]+)?$"',
        "API_TOKEN=$(cat ~/.config/app/token)",
        "scheme://user[:pass]@host",
        "client_secret=vPYqbjemq9Xk...",
        "The token bug is fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "The last commit to pass is 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "Releases have the signing key: 4AEE18F83AFDEB23.",
        "The password is PBKDF2-HMAC-SHA256 hashed.",
        "secret: gke-prd-euw4-db-pw-v2",
        "KMS_KEY=7c9e6679-7425-40de-944b-e07fc1f90ae7",
        "S3_KEY=exports/2024/q3/a1b2c3d4.csv.gz",
        "token=JWT(RS256,kid=K8S)",
        "TOKEN_TTL=PT1H30M15S",
        "--- PASS: TestAES256GCMv2 (0.00s)",
        "image: ghcr.io/acme/auth:9fceb02d0ae598e95dc970b74767f19372d61af8",
        '"jsonwebtoken": "9.0.0-rc1.g9fceb02d"',
        "Culture=neutral, PublicKeyToken=31bf3856ad364e35",
        "Merge glpat-rotation-for-deploy-runners and sk-k8s-e2e-i18n-a11y-v2-fix.",
        "Files that start with -----BEGIN RSA " + "PRIVATE KEY----- generally need converting.",
        "https://x-access-token:GITHUB_TOKEN@github.com/a/b",
        "postgres://app:devpass@db.localhost/x",
        "A token leak (GHSA-pmjg-52h9-72qv) is fixed.",
        "Each token costs price_1MoBy5LkdIwHu7ixZhnattbh.",
        "To get a token, the client ID is Qx7wpZk3VbN9qJd2RzYtGm4Hs8LcF1aE.",
        "The token policy is https://example.com/d/1Qx7wpZk3VbN9qJd2RzYtGm4Hs8LcF1aE/edit.",
        "The deploy key is ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIQx7wpZk3VbN9qJd2RzYtGm4Hs8Lc",
        "password: ENC[AES256_GCM,data:Qx7wpZk3VbN9qJd2,iv:RzYtGm=,type:str]",
        "pk_live_Qx7wpZk3VbN9qJd2RzYtGm4Hs8LcF1aEw5Tn",
    ],
)
def test_samples_and_names_are_accepted(text):
    assert secrets_in(text) == {}


def test_a_host_that_only_starts_like_localhost_is_not_local():
    assert secrets_in("postgres://app:hunter2@localhost.corp.net/x")


@pytest.mark.parametrize(
    "template",
    ["Staging: DB_PASSWORD={l20}", "The staging password is hunter{d4}", "Type {a24} on staging"],
)
def test_a_password_is_no_part_of_a_generated_id(project, template):
    text, secret = fill(template, random.Random(1))
    added = project.ok("add", text, "--untested", "--allow", "secret")
    assert secret[:4].lower() not in added["id"]
    assert "staging" in added["id"]


def test_a_private_key_is_one_finding():
    body, _ = fill("{b64}", random.Random(1))
    key = "-----BEGIN EC " + f"PRIVATE KEY-----\n{body}\n-----END EC PRIVATE KEY-----"
    assert secrets_in(key) == {key: "a private key"}


def test_mv_refuses_a_key_as_the_new_name(project):
    project.ok("add", "Deploys go out on Tuesdays.", "--id", "deploys", "--untested")
    key, _ = fill("ghp_{a36}", random.Random(1))
    assert project.fails("mv", "deploys", key)["error"] == "secret"


@pytest.mark.parametrize(
    ("before", "template", "after"),
    [
        ("Use ", "glpat-{u40}.01.{l9}", "."),
        ("Server=db;Password=", "{a24}", ";Encrypt=True;"),
        ("(password: ", "{a24}", "), then"),
    ],
)
def test_the_mask_covers_the_secret_and_no_more(before, template, after):
    key, _ = fill(template, random.Random(1))
    assert mask(before + key + after) == f"{before}[secret]{after}"


def test_validate_names_the_line_of_the_url_and_not_of_the_same_word(project):
    url = "postgres://app:" + "swordfish@db/x"
    project.write("concepts/db.md", f"# Db\n\nThe swordfish cluster.\n\n\n\nUse {url}\n")
    [problem] = project.fails("validate")["problems"]
    assert (problem["code"], problem["line"]) == ("secret", 7)
