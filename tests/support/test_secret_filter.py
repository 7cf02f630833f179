"""The fake secrets are put together here, so that no scanner finds one in the repository."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.support.secret_filter import redact

RANDOM = "q7Zk2Lm9" + "Xw4Rt8Bn" + "3Vc6Hy1J" + "d5Fg0PsA" + "e2Ui"
WORD = "hunter" + "2"
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
UUID = "123e4567-e89b-12d3-a456-426614174000"
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"
PREFIXES = "sk- sk-ant-api03- sk-proj- ghp_ github_pat_ glpat- xoxb-12- sk_live_ whsec_ AIza npm_ hf_ ya29. dckr_pat_"

# Each is a text with § where the secret stands, the secret, and its kind.
SECRETS = [
    *(("Use § here.", prefix + RANDOM, "API key") for prefix in PREFIXES.split()),
    ("密钥用§就行", "ghp_" + RANDOM, "API key"),
    ("id §", "AKIA" + "IOSFODNN7EXAMPLE", "API key"),
    ("Got §.", "eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiIxIn0." + RANDOM, "token"),
    ("api.telegram.org/bot§/getMe", "123456789:" + "AA" + RANDOM, "token"),
    ('curl -H "Authorization: Bearer §" x', "abcdef", "token"),
    ("Send Bearer §.", RANDOM, "token"),
    ("Authorization: Basic §", "dXNlcjpw" + "YXNz", "token"),
    ("Post to §.", "https://hooks.slack" + ".com/services/T01/B02/" + RANDOM, "webhook"),
    ("Post to §", "https://discord" + ".com/api/webhooks/123/" + RANDOM, "webhook"),
    ("a\n§\nb", f"{BEGIN}\n{RANDOM}\nab==\n{END}", "private key"),
    ('{"k": "§\\n"}', f"{BEGIN}\\n{RANDOM}\\n{END}", "private key"),
    ("§\n\nThat was the key.", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{RANDOM}\n{RANDOM}\nab==", "private key"),
    ('"§"', f"{BEGIN}\\n{RANDOM}\\nab", "private key"),
    *(
        ("postgres://app:§@db.example.com:5432/x", one, "credentials in a URL")
        for one in (WORD, "p@ss", "a/b#c", "12345")
    ),
    ("redis://:§@localhost", WORD, "credentials in a URL"),
    ("https://§@example.com/x.git", RANDOM, "credentials in a URL"),
    ("app:§@tcp(db:3306)/x", WORD, "credentials in a URL"),
    *(
        (text, WORD, "password")
        for text in (
            "DB_PASSWORD=§",
            "export PGPASSWORD='§' && psql",
            'password: str = "§"',
            '{"password": "§", "user": "bob"}',
            '"{\\"password\\":\\"§\\"}"',
            "db:\n  password: §\n  port: 5432",
            "password: |\n  §\n",
            "- name: DB_PASSWORD\n  value: §",
            "<password>§</password>",
            "**Password:** §",
            "Server=db;Uid=sa;Pwd=§;Database=x",
            "connect(user=bob, password=§)",
            "login --password § --verbose",
            "login --password=§",
            "mysql -u root -p§ shop",
            "curl -u bob:§ https://example.com",
            "sshpass -p § ssh host",
            "docker login -u bob -p §",
            "redis-cli -a § ping",
            "CREATE USER bob IDENTIFIED BY '§';",
            "The password is §.",
            "The password for the staging database is `§`, sadly",
            "Set the password to §",
            "Log in with password § as admin",
            "Parola este §.",
            "Parola pentru baza de date e §",
            "Veritabanı şifresi §'dir",
            "Şifre: §",
            "Parolam § oldu",
            "数据库密码是§，别忘了",
            "密码：§",
        )
    ),
    *((text, "swordfish", "password") for text in ("password: §", "my password is §.", "DB_PASS=§", "--password §")),
    ('passphrase = "§"', "correct horse battery", "password"),
    ("PASSWORD=§", "super_secret_word", "password"),
    ("password=§", "$ecr3t!&x", "password"),
    *(("password=§", poor, "password") for poor in ("secret", "123", "Passw0rd(1)")),
    ("DB_PASSWORD=§", "Xy[7abc", "password"),
    ("secret: §", "mysupersecretvalue", "secret"),
    ("The PIN is §", "4821", "password"),
    *(
        (text, RANDOM, "secret")
        for text in (
            "STRIPE_KEY=§",
            "API_KEY_PROD=§",
            "clientSecret: '§'",
            "X-Api-Key: §",
            "https://example.com/?access_token=§&page=2",
            "AccountName=x;AccountKey=§;Suffix=y",
            "deploy --token §",
            "The API key is §.",
            "Cheia API este §",
            "API anahtarı §",
            "令牌是§。",
        )
    ),
    ("aws_secret_access_key = §", "wJalr/" + RANDOM, "secret"),
    ("api_key=§", UUID, "secret"),
    ("token=§ next", RANDOM * 20, "secret"),
    ("JWT_SECRET=§", "keyboardcat", "secret"),
    *((text, "ana.pop+x@mail.example.ro", "e-mail address") for text in ("Ask §.", "<§>", "邮箱是§。", "mailto:§")),
    ("Yaz: §", "şule@example.com", "e-mail address"),
    *(
        ("Call §.", number, "phone number")
        for number in ("+40 721 234 567", "+1 (415) 555-2671", "415-555-2671", "0721234567", "0532 123 45 67")
    ),
    ("打§吧", "13812345678", "phone number"),
    ("phone: §", "555 2671", "phone number"),
]

HARMLESS = f"""Fixed in {COMMIT} and 9fceb02
The token bug is fixed in {COMMIT}
request {UUID}, cache_key={UUID}, token_id: {UUID}
image@sha256:{COMMIT}{COMMIT[:24]}
On 2026-03-14 at 12:30:45 +0200, 14.03.2026, 20260314, 1773491445 or 1773491445123
Python 3.11.4, Chrome 120.0.6099.109, 1.2.3+20260314123, port 8080, ports 8000-8080
192.168.100.200:5432, 10.0.0.1/24 and fe80::1, at +44.4267674
git@github.com:org/repo.git and ssh://git@github.com:22/org/repo
ssh -p 22 deploy@prod.example.com, scp a deploy@prod.example.com:/srv
react@18.2.0, @types/node@20.1.0, actions/checkout@v4, pkg@latest, icon@2x.png, getty@tty1.service
@pytest.mark.parametrize and @app.route("/token")
http://localhost:3000/@vite/client and https://example.com/@bob
password_file=/run/secrets/db, private_key: ~/.ssh/id_ed25519, PWD=/home/bob
TOKEN=$TOKEN, password=${{DB_PASSWORD}}, api_key=<your-key>, token: ${{{{ secrets.TOKEN }}}}, API_KEY=your-key-here
Authorization: Bearer $TOKEN or Authorization: Bearer <token> or Authorization: Bearer YOUR_TOKEN
postgres://user:$PASSWORD@db.example.com/x and postgres://user:password@db.example.com/x
OPENAI_API_KEY=sk-... and password=****
The token expires after 10 minutes
password: required
Password: must be 12 characters or more
Use httpOnly cookies for tokens
The password is hashed with argon2id, the password is stored in 1Password, and the password is wrong.
The password is base64-encoded. The password is case-sensitive. The token is HS256. The key is idempotency.
Send the password to the server over TLS1.3, and use the --password flag or --password-stdin
Bearer tokens need Basic authentication first
max_tokens=4096, token_ttl: 600, password_min_length = 12, primary_key=True, tokenizer=cl100k_base
password = os.environ["DB_PASSWORD"]; token = get_token(); secret = settings.SECRET_KEY; token=access_token
fetch(url, {{credentials: 'include'}}) and password: z.string().min(8)
def login(password: str, token: Optional[str] = None)
All tests pass: 120 of them. Pin numpy to 1.26. Pin to 2024 editions. First pass: cleanup.
sk-learn-compatible-estimators and task-1234567890abcdefghijkl and npm_config_registry_url_value
docker run mysql -p 3306:3306 and mkdir -p build
Keys start with {BEGIN} in that format
Wrap it in `<private>` to leave it out
Parola este obligatorie. Parola este stocată în seif.
Şifre en az 12 karakter olmalı. Şifreleme AES256 ile yapılır.
密码是必填的，令牌10分钟后过期"""


@pytest.mark.parametrize(("text", "secret", "kind"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_is_replaced_and_the_rest_stays(text, secret, kind):
    wanted = text.replace("§", "[redacted]")
    assert redact(text.replace("§", secret)) == (wanted, [kind])
    assert redact(wanted) == (wanted, [])


@pytest.mark.parametrize("text", HARMLESS.split("\n"))
def test_what_is_no_secret_stays(text):
    assert redact(text) == (text, [])


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a <private>x</private>b", "a b"),
        ("a <PRIVATE>x\ny</Private >b", "a b"),
        ("a <private>x <private>y</private> z</private>b", "a b"),
        ("a <private>x <private>y</private> z", "a "),
        ('a <private why="x">y', "a "),
        ("a `<private>`x`</private>`", "a ``"),
        ("a <pri<private>x</private>vate>y", "a "),
    ],
)
def test_private_text_is_dropped(text, left):
    assert redact(text) == (left, ["private text"])


def test_contacts_can_stay():
    text = "ana@example.com, +40 721 234 567, password="
    assert redact(text + WORD, contacts=False) == (text + "[redacted]", ["password"])


def test_the_marker_makes_no_wiki_link():
    assert redact("Ana [ana@example.com]")[0] == "Ana [redacted]"


PIECES = [*(text.replace("§", secret) for text, secret, _ in SECRETS), *HARMLESS.split(), *"\n \"'[]=:@", "<private>"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=6), st.sampled_from(["", " "]))
def test_a_second_pass_changes_nothing(pieces, gap):
    once, _ = redact(gap.join(pieces))
    assert redact(once) == (once, [])


def test_a_key_after_an_escaped_line_end():
    assert redact('"one\\nghp_' + "Zx9Qw8Er7Ty6Ui5Op4As3Df2" + '"')[0] == '"one\\n[redacted]"'
