"""The credentials that their issuers mark with a prefix, and the samples in their manuals."""

_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/]"
_HEX = "[0-9a-f]"

# (issuer, prefixes, what follows). Lengths are lower bounds, since issuers lengthen their keys.
SHAPES = (
    ("1Password", "ops_eyJ", r"[\w+/-]{100,}=*"),
    ("1Password", "A3-", "[A-Z0-9]{6}-[A-Z0-9]{6}-?(?:[A-Z0-9]{5}-){3}[A-Z0-9]{5}"),
    ("age", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}"),
    ("Airtable", "pat", rf"{_ALNUM}{{14}}\.{_HEX}{{64}}"),
    ("Alibaba Cloud", "LTAI", rf"{_ALNUM}{{17,21}}\b"),
    ("Anthropic", "sk-ant-", rf"[a-z]+\d\d-{_URL_SAFE}{{32,}}"),
    ("Artifactory", "AKCp cmVmdGtu", rf"{_ALNUM}{{56,}}"),
    ("Atlassian", "ATATT3 ATCTT3", "[A-Za-z0-9_=-]{100,}"),
    ("AWS", "AKIA ASIA ABIA ACCA", r"[0-9A-Z]{16}\b"),
    ("AWS Bedrock", "ABSK bedrock-api-key-", rf"{_BASE64}{{100,}}=*"),
    ("Bitbucket", "ATBB", rf"{_ALNUM}{{32}}"),
    ("Brevo", "xkeysib- xsmtpsib-", rf"{_HEX}{{64}}-{_ALNUM}{{16}}"),
    ("Buildkite", "bkua_ bkaa_ bkaj_ bkar_ bkct_ bkpt_ bkpat_ bkps_", r"[\w.-]{39,}\w"),
    ("Cerebras", "csk-", "[a-z0-9]{40,}"),
    ("CircleCI", "CCIPAT_ CCIPRJ_", r"\w{40,}"),
    ("Cloudflare", "cfk_ cfut_ cfat_", rf"{_ALNUM}{{40,}}"),
    ("crates.io", "cio", rf"{_ALNUM}{{32}}\b"),
    ("Cursor", "key_ crsr_", rf"{_HEX}{{64}}\b"),
    ("Databricks", "dapi", rf"{_HEX}{{32}}(?:-\d)?\b"),
    ("Datadog", "ddpat_ ddsat_ ddapp_", r"\w{34,}"),
    ("DigitalOcean", "dop_v1_ doo_v1_ dor_v1_", rf"{_ALNUM}{{30,}}"),
    ("Docker", "dckr_pat_ dckr_oat_", rf"{_URL_SAFE}{{24,}}"),
    ("Docker", "SWMTKN-1-", "[a-z0-9]{40,}-[a-z0-9]{20,}"),
    (
        "Doppler",
        "dp.pt. dp.st. dp.sa. dp.said. dp.ct. dp.scim. dp.audit.",
        rf"(?:[\w-]{{2,35}}\.)?{_ALNUM}{{40,}}",
    ),
    ("Dynatrace", "dt0c01. dt0s01. dt0s02. dt0s16.", rf"{_ALNUM}{{8,24}}\.{_ALNUM}{{64}}"),
    ("Elastic", "essu_", r"[\w+/-]{60,}=*"),
    ("Figma", "figd_", rf"{_URL_SAFE}{{38,}}"),
    ("Fly.io", "fm2_ fm1r_ fm1a_", rf"{_BASE64}{{100,}}=*"),
    ("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_", rf"{_ALNUM}{{30,}}"),
    ("GitHub", "ghs_", r"\d+_eyJ[\w-]+\.[\w-]+\.[\w-]+"),
    ("GitHub", "github_pat_", r"\w{40,}"),
    (
        "GitLab",
        "glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat- glffct-",
        # A routable token goes on with its version, length and checksum.
        rf"{_URL_SAFE}{{20,}}(?:(?:\.[a-z0-9]{{2}})?\.[a-z0-9]{{9}}\b)?",
    ),
    ("GitLab", "glwt- GR1348941", rf"{_URL_SAFE}{{20,}}"),
    ("Google", "AIza", rf"{_URL_SAFE}{{35}}"),
    ("Google", "AQ.", rf"{_URL_SAFE}{{40,}}"),
    ("Google", "GOCSPX-", rf"{_URL_SAFE}{{24,}}"),
    ("Google", "ya29. 1//0", rf"(?:c\.)?{_URL_SAFE}{{30,}}"),
    ("Grafana", "glsa_", rf"{_ALNUM}{{32}}_{_HEX}{{8}}"),
    ("Grafana", "glc_ eyJrIjoi", rf"{_BASE64}{{32,}}=*"),
    ("Groq", "gsk_", rf"{_ALNUM}{{30,}}"),
    ("Heroku", "HRKU-", rf"{_URL_SAFE}{{36,}}"),
    ("Hugging Face", "hf_", rf"{_ALNUM}{{30,}}"),
    ("LangSmith", "lsv2_pt_ lsv2_sk_", rf"{_HEX}{{32}}_{_HEX}{{10}}"),
    ("Linear", "lin_api_ lin_oauth_", rf"{_ALNUM}{{40,}}"),
    ("Mapbox", "sk.eyJ", r"[\w-]{40,}\.[\w-]{20,}"),
    ("MongoDB Atlas", "mdb_sa_sk_", rf"{_URL_SAFE}{{40,}}"),
    ("Netlify", "nfp_ nfc_ nfo_ nfu_ nfb_", rf"{_ALNUM}{{36,}}"),
    ("New Relic", "NRAK-", "[A-Z0-9]{27}"),
    ("Notion", "ntn_ secret_", rf"{_ALNUM}{{43,}}"),
    ("npm", "npm_", rf"{_ALNUM}{{30,}}"),
    ("NVIDIA", "nvapi-", rf"{_URL_SAFE}{{60,}}"),
    ("OpenAI", "sk-proj- sk-svcacct- sk-admin-", rf"{_URL_SAFE}{{64,}}"),
    ("OpenRouter", "sk-or-v1-", rf"{_HEX}{{64}}"),
    ("OpenShift", "sha256~", rf"{_URL_SAFE}{{43}}"),
    ("Perplexity", "pplx-", rf"{_ALNUM}{{40,}}"),
    ("Pinecone", "pcsk_", r"\w{60,}"),
    ("PlanetScale", "pscale_tkn_ pscale_pw_ pscale_oauth_", rf"{_URL_SAFE}{{32,}}"),
    ("Postman", "PMAK-", rf"{_HEX}{{24}}-{_HEX}{{34}}"),
    ("Pulumi", "pul-", rf"{_HEX}{{40}}"),
    ("PyPI", "pypi-Ag", rf"{_URL_SAFE}{{50,}}"),
    ("Render", "rnd_", rf"{_ALNUM}{{28,}}"),
    ("Replicate", "r8_", rf"{_ALNUM}{{37}}"),
    ("RubyGems", "rubygems_", rf"{_HEX}{{48}}"),
    ("SendGrid", "SG.", rf"{_URL_SAFE}{{22}}\.{_URL_SAFE}{{43}}"),
    ("Sentry", "sntrys_ sntryu_ sntrya_ sntryi_", "[A-Za-z0-9+/=_]{60,}"),
    ("Shopify", "shpat_ shpca_ shppa_ shpss_", rf"{_ALNUM}{{30,}}"),
    ("Slack", "xoxa- xoxb- xoxc- xoxe- xoxo- xoxp- xoxr- xoxs- xapp- xwfp-", r"\d[\w-]{15,}"),
    ("Slack", "xoxd-", r"[\w+/%-]{40,}=*"),
    ("SonarQube", "squ_ sqa_ sqp_", rf"{_HEX}{{40}}"),
    ("Sourcegraph", "sgp_", rf"(?:{_HEX}{{16}}_|local_)?{_HEX}{{40}}"),
    ("Square", "sq0atp- sq0csp-", rf"{_URL_SAFE}{{22,}}"),
    ("Stripe", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", rf"{_ALNUM}{{20,}}"),
    ("Supabase", "sbp_ sbp_oauth_ sbp_v0_", rf"{_HEX}{{40}}"),
    ("Supabase", "sb_secret_", rf"{_URL_SAFE}{{22,}}"),
    ("Tailscale", "tskey-", rf"[a-z]+-{_ALNUM}{{6,}}-{_ALNUM}{{16,}}"),
    ("Tavily", "tvly-", rf"(?:dev-|prod-)?{_ALNUM}{{32,}}"),
    ("Together", "tgp_v1_", rf"{_URL_SAFE}{{40,}}"),
    ("Vault", "hvs. hvb. hvr.", rf"{_URL_SAFE}{{24,}}"),
    ("Vercel", "vcp_ vck_ vci_ vca_ vcr_", rf"{_URL_SAFE}{{24,}}"),
    ("Weights & Biases", "wandb_v1_", r"\w{70,}"),
    ("xAI", "xai-", rf"{_URL_SAFE}{{30,}}"),
)

# (what it is, text that must be there, a pattern): those that are marked in some other way.
MARKED = (
    (
        "a private key",
        "PRIVATE KEY",
        r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?=\s|\\n|[A-Za-z0-9+/]{8})(?:[\s>]|\\[rn])*+(?=[A-Za-z0-9+/]{16}|[A-Z][\w-]+: )"
        r"(?s:.*?)(?:-----END [A-Z0-9 ]{0,40}-----|\Z))",
    ),
    (
        # PEM in base64, as in a kubeconfig. The label's letters fall in one of three ways.
        "a private key",
        "LS0tLS1CRUdJTi",
        rf"(?P<secret>LS0tLS1CRUdJTi\w{{0,16}}(?:UklWQVRF|UFJJVkFU|SSVZBVEU){_BASE64}{{40,}}=*)",
    ),
    ("a private key", "Private-Lines:", r"Private-Lines: \d+(?P<secret>(?:\s+[\w+/=]{20,})+)"),
    (
        "a JSON Web Token",
        "eyJ",
        r"(?<![\w-])(?P<secret>eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{16,})",
    ),
    (
        "a Slack webhook",
        "hooks.slack.com",
        r"\.com/[a-z]+/(?P<secret>[TE]\w+/(?:\w+/){1,2}\w{20,})",
    ),
    ("a Teams webhook", "/IncomingWebhook/", r"/IncomingWebhook/(?P<secret>[0-9a-f]{32})"),
    ("an Azure function key", ".azurewebsites.net/", r"[?&]code=(?P<secret>[\w%+/-]{40,}=*)"),
    (
        "a Discord webhook",
        "/webhooks/",
        r"/api(?:/v\d+)?/webhooks/\d{17,20}/(?P<secret>[\w-]{60,})",
    ),
    (
        "a Discord bot token",
        ".",
        r"(?<![\w.-])(?P<secret>[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,38})(?![\w-])",
    ),
    ("a Telegram bot token", ":AA", r"(?<!\d)(?P<secret>\d{8,12}:AA[\w-]{33})"),
    ("a Terraform token", ".atlasv1.", rf"(?P<secret>{_ALNUM}{{14}}\.atlasv1\.[\w-]{{60,}})"),
    ("an Azure storage key", "AccountKey=", rf"AccountKey=(?P<secret>{_BASE64}{{60,}}=*)"),
    ("an Azure signature", "sig=", r"[?&]sig=(?P<secret>[A-Za-z0-9%+/]{43,}=?)"),
    ("an Azure client secret", "Q~", r"(?<![\w~.-])(?P<secret>[\w~.-]{3}\dQ~[\w~.-]{31,34})"),
    ("an Azure DevOps token", "AZDO", rf"(?<!\w)(?P<secret>{_ALNUM}{{75,76}}AZDO{_ALNUM}{{4,5}})"),
    ("an Azure key", "JQQJ99", rf"(?<!\w)(?P<secret>{_ALNUM}{{52}}JQQJ99{_ALNUM}{{18,}})"),
)

# A part of each key that a vendor prints in its manual or builds into an emulator.
DOCUMENTED_SAMPLES = (
    "4eC39HqLyjWDarjt",  # Stripe
    "BQokikJOvBiI2HlW",  # Stripe
    "16C7e42F292c6912",  # GitHub
    "1B4a2e77838347a7",  # GitHub
    "Eby8vdM02xNOcqFl",  # Azurite
    "C2y6yDjf5/R+ob0N",  # the Cosmos DB emulator
    "57dce771-afad-4c41",  # Heroku
    "AALJCYR7SRzPkj9_",  # Heroku
    "ABC-DEF1234ghIkl",  # Telegram
    ".eyJzdWIiOiIxMjM0NTY3ODkwIi",  # jwt.io: {"sub":"1234567890"
    "ZS1kZW1vI",  # Supabase's local stack: {"iss":"supabase-demo"
    "N7UND0UgjKTVK-Uo",  # Supabase's local stack
    "625729a08b95bf1b",  # Supabase's local stack
    "850181e4652dd023",  # Supabase's local stack
    "bAqhcVzrhy5cRHkO",  # Doppler
    "JBSWY3DPEHPK3PXP",  # Google Authenticator
    "QWxhZGRpbjpvcGVu",  # RFC 7617
    "2YotnFZFEjr1zCsi",  # RFC 6749
    "mF_9.B5f-4.1JqM",  # RFC 6750
)
