"""Short values that only their name gives away. `¤` is the name, `§` the value, and `⏎` a line end."""

import pytest

from graphify.support.secret_filter import redact, without_secrets

WORD = "quiet" + "harbor"
JUMBLE = "q7zk" + "2lm"
ENVIRONMENT = r"""
$env:¤ = "§"; gh pr list
$Env:¤='§'
${env:¤} = '§'
Set-Item Env:¤ §
Set-Item -Path Env:¤ -Value '§'
[Environment]::SetEnvironmentVariable("¤", "§", "User")
setx ¤ §
set ¤=§
set "¤=§" && npm test
export ¤=§
¤=§ npm test
docker run -e ¤='§' shop
echo ${¤:-§}
set -gx ¤ §
setenv ¤ §
FROM node⏎ENV ¤ §
env:⏎  ¤: §⏎  CI: true
{"env": {"¤": "§"}}
- name: ¤⏎  value: §
os.environ["¤"] = "§"
process.env.¤ = '§'
"""
VARIABLES = """GH_PAT AZURE_DEVOPS_EXT_PAT GH_PAT_2 WIFI_PSK DB_CREDS NPM_OTP SERVICE_JWT STRIPE_KEY AUTH_TOKEN
AUTH_PASSWORD KEY_PASSWORD SECRET_TOKEN AWS_SECRET_ACCESS_KEY TOKEN_GITHUB PASSWORD_ADMIN API_KEY_OPENAI SMTP_DBPASS
LDAP_ROOTPW"""
SETTINGS = """
¤ = "§"
¤ = §
¤: §
{"¤": "§"}
$¤ = '§'
deploy --¤ §
<¤>§</¤>
[¤:: §]
"""
SETTING_NAMES = "gh_pat github-pat ghPat GitHubPAT auth_token auth_password client_secret_key wifi_psk"
HARMLESS = r"""
$env:PATH = "quietharbor"; PATH=tools2bin; $env:PYTHONPATH = 'source1'; GOPATH=gocode1
pattern = "abc123x"; PATTERN=needle1; compat = "legacy2"; COMPAT=legacy2; $env:__COMPAT_LAYER = "RunAsInvoker"
PATCH=hotfix12; dispatch: manual1; BYPASS=proxy12; compass = "north12"; renderPass = "shadow"; OLDPWD=/srv/shop
NAME_PAT = "[a-z]+"; DATE_PAT = "yyyy-MM-dd"; SKIP_PAT='*.pyc'; pat = "needle"; id_pat = re.compile(text)
Pat: room12b
PAT: Hello.
Ask Pat about it, and pat yourself on the back. A participat: Andrei12
$env:GH_PAT = $given; $env:GH_PAT = (Get-Secret gh); GH_PAT=$GH_TOKEN; GH_PAT=<yours>; GH_PAT=${{ secrets.GH_PAT }}
$cred = Get-Credential; $adminCred = Get-Credential; $password = Read-Host
CACHE_KEY=build12 SORT_KEY=created PARTITION_KEY=tenant1 PUBLIC_KEY=abc123x KEY=value ISSUE_KEY=SHOP-123
THEME_KEY = "appearance"; itemKey: ABCD1234
zotero_key: ABCD1234
TOKEN_URL=localhost1 TOKEN_TYPE=Bearer SECRET_NAME=shopdb1 PASSWORD_MIN_LENGTH=twelve AUTH_TOKEN_TTL=3600000
POSTGRES_HOST_AUTH_METHOD=trust SMTP_AUTH=starttls USE_JWT=enabled MAX_TOKEN=4096 PIN_LED=GPIO17
token_start = offset1; auth_token = new_token; tokenValue = "identifier"
WPA2-PSK: older devices need it
token-based: OAuth2flow
sshpass is handy.
if pat := BASE10_RE.fullmatch(name): userpass = b":".join(parts)
"""


def lines(table):
    return [line.replace("⏎", "\n") for line in table.strip().split("\n")]


def leaks(forms, names, value):
    """Return what the filter makes of each text in which it does not replace just the value."""
    texts = [form.replace("¤", name) for form in forms for name in names]
    filtered = {text: without_secrets(text.replace("§", value)) for text in texts}
    return [result for text, result in filtered.items() if result != text.replace("§", "[redacted]")]


@pytest.mark.parametrize("value", [WORD, JUMBLE])
def test_an_environment_variable(value):
    assert leaks(lines(ENVIRONMENT), VARIABLES.split(), value) == []


@pytest.mark.parametrize("value", [WORD, JUMBLE])
def test_a_setting(value):
    assert leaks(lines(SETTINGS), SETTING_NAMES.split(), value) == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$env:gh_pat = '§'", "ab1"),
        ("$env:api_token = '§'", "abcd"),
        ("$env:openai_key = '§'", WORD),
        ("PAT=§ ./push", WORD),
        ("GHPAT=§", WORD),
        ("$pat = '§'", WORD),
        (r".\push.ps1 -Pat '§'", WORD),
        ("pat: §", JUMBLE),
        ("gh_pat: §", "0123456789" + "abcdef0123" * 3),
        ("GH_PAT ?= §", WORD),
        ("SSHPASS=§ sshpass -e ssh host", WORD),
        ("$dbPass = '§'; $adminPwd = '§'", WORD),
        ("keytool -list -storepass §", WORD),
        ("NEO4J_AUTH=§", f"neo4j/{WORD}"),
        ('OPENAI_KEY = "§"', JUMBLE),
        ("$tokenValue = '§'", JUMBLE),
        ("password = b'§'", WORD),
        ("password_admin: §", JUMBLE),
        ("Ocp-Apim-Subscription-Key: §", JUMBLE),
        ("PresharedKey = §", JUMBLE),
    ],
)
def test_other_spellings(text, value):
    assert redact(text.replace("§", value))[0] == text.replace("§", "[redacted]")


@pytest.mark.parametrize("text", lines(HARMLESS))
def test_what_is_no_secret_stays(text):
    assert redact(text) == (text, [])
