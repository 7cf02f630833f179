"""The commands here are only ever text. None is run."""

import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.interfaces.claude.guardrails import Context, judge
from graphify.support.credentials import is_credential_file

HOME, CWD = os.path.abspath("/srv/people/me"), os.path.abspath("/srv/people/me/shop")
SERVICES = ["postgresql", "com.shop.*", "nginx.service"]

# By words of the reason. A command to a line, where `⏎` is a line end inside one.
STOPPED = {
    "holds credentials": r"""
echo KEY=1 > .env
echo KEY=1>>.env.local
: >| config/prod.env
> .env
make &> ".env"
cat > .env <<'EOF'⏎KEY=1⏎EOF
{ echo a; echo b; } >> .env
(echo a) > .env
echo key | sudo tee -a ~/.ssh/authorized_keys
cd ~/.ssh && echo x > config
cp .env.example .env
cp .env{.example,}
cp ../other/.env .
cp -t deploy ../.env
cp key "$HOME/.ssh/"
mv .env old.txt
ln -sf /tmp/x ~/.aws/credentials
install -m 600 new ~/.netrc
rsync -a keys/ ~/.ssh
sed -i 's/a/b/' .env
sed -i.before -e s/a/b/ .env
sed -Ei '' 's/a/b/' .env
perl -pi -e 's/a/b/' .env
rm .env*
rm -rf ~/.ssh
git rm .env
git checkout -- .env
git checkout HEAD~2 -- src .env
git restore -s main .env
git restore -SW .env
openssl genrsa -out a.key
openssl req -x509 -keyout tls/server.key -out tls/server.crt
truncate -s 0 server.key
dd if=/dev/null of=~/.ssh/id_ed25519
curl -sSo credentials.json localhost
ssh-keygen -t ed25519
F=.env; echo x > $F
echo .env | xargs rm
""",
    "erase all of": r"""
rm -rf /
rm -rf /*
rm -fr //
rm -r -f --no-preserve-root /
rm --recursive --force -- "/"
/bin/rm -Rf ~
\rm ~/ -rf
rm -rf ~/*
rm -rf ~/.*
rm -rf ~/{*,.*}
rm -rf $HOME
rm -rf "${HOME}/"
rm -rf "${HOME:?}"/*
rm -rf ~root
rm -rf /srv/people/me/.
rm -rf /srv/people
rm -rf /home/$USER
rm -rf /Users/someone
rm -rf build ..
cd && rm -rf *
cd /; rm -rf ./*
cd ~ && rm -rf "$(pwd)"
find ~ -delete
D=~; rm -rf "$D"
env -C / rm -rf *
""",
    "drops a database": r"""
psql -c "DROP DATABASE shop"
psql --command='select 1; drop  database if exists shop'
mysql -uroot -e"DROP DATABASE shop"
mysql -e 'DROP SCHEMA shop'
sudo -u postgres psql <<SQL⏎-- it's old⏎DROP⏎DATABASE shop;⏎SQL
psql <<< 'DROP DATABASE shop'
echo 'DROP DATABASE shop' | PGPASSWORD=x psql
printf 'select 1;\nDROP DATABASE shop;' | tee log | mysql
cat <<EOF | psql⏎DROP DATABASE shop;⏎EOF
psql -c "$(cat <<EOF⏎DROP DATABASE shop⏎EOF⏎)"
docker compose exec -T db psql -c 'DROP DATABASE shop'
docker exec mysql sh -c "mysql -e 'DROP DATABASE shop'"
kubectl exec db-0 -- dropdb shop
mysqladmin -f drop shop
uv run dropdb shop
uv --directory api run --python 3.12 --with x dropdb shop
poetry run psql -c 'DROP DATABASE shop'
uvx --from pgcli pgcli -c 'DROP DATABASE shop'
npx -y mongosh --eval 'db.dropDatabase()'
npx -p mongosh mongosh --eval 'db.dropDatabase()'
npx -c 'dropdb shop'
pnpm --filter api exec dropdb shop
mongosh --eval 'db.dropDatabase()'
psql -c 'DROP SCHEMA public CASCADE'
redis-cli -n 2 FLUSHALL
docker exec cache redis-cli flushdb
""",
    "Docker volumes": r"""
docker volume rm data
docker --context prod volume prune -f
docker volume ls -q | xargs -r docker volume rm
docker compose down -v
docker compose -f a.yml --profile x down --remove-orphans --volumes
docker-compose -p shop down -v
docker system prune -af --volumes
docker rm -fv db
podman volume remove data
""",
    "protected services": r"""
sudo systemctl stop postgresql
systemctl --user disable --now cron postgresql@16-main.service
systemctl mask nginx
systemctl stop 'postgres*'
service nginx stop
launchctl unload -w ~/Library/LaunchAgents/com.shop.bot.plist
launchctl bootout gui/$(id -u)/com.shop.bot
launchctl stop homebrew.mxcl.postgresql@16
brew services stop postgresql@16
brew services stop --all
""",
    "forced push": r"""
git push -f
git push origin main --force
git push -uf origin main
git push --force-with-lease=main:abc
git push origin +main
git push origin "+HEAD:main"
git push --mirror
git -C ../x -c a=b --no-pager push -f
git push \⏎  --force
git add . && git commit -m "it's done" && git push -f 2>&1 | tail -1
git push || git push -f
ls # it's here⏎git push -f
sudo -E -u me env -i A=1 command git push -f
time nohup timeout -s KILL 5 nice -n 3 git push -f &
if true; then git push -f; fi
for r in a b; do git push -f $r; done
echo "$(git push -f)"
echo `git push -f`
diff <(git push -f) x
bash -lc 'cd x && git push -f'
bash -euo pipefail -c "sh -c 'git push -f'"
sh -c $'ls\ngit push -f'
eval "git push -f"
su - me -c 'git push -f'
ssh -p 22 host 'git push -f'
echo 'git push -f' | sh
| cat | sh; git push -f
bash <<-'EOF'⏎	git push -f⏎	EOF
cat <<EOF > notes.md⏎Ran $(git push -f)⏎EOF
cat <<'EOF' > notes.md⏎Text⏎EOF⏎git push -f
echo $((1 << 2))⏎git push -f
find . -name .git -execdir git push -f \;
find . -exec ls {} + -exec git push -f \;
""",
}
PASSED = r"""
git push
git push -u origin feature+x --follow-tags
git push -o ci.skip=f origin fix-f
git push --no-force-with-lease && rm -f log
git fetch -f origin +main:main
git stash push -m "git push -f"
git commit -m "Deny git push --force; and rm -rf / too"
git commit -m "$(cat <<'EOF'⏎Don't (ever) run `git push -f`⏎⏎rm -rf ~⏎EOF⏎)"
cat > docs/safety.md <<'EOF'⏎rm -rf /⏎$(git push -f)⏎psql -c "DROP DATABASE x"⏎echo x > .env⏎EOF
cat <<EOF >> README.md⏎Never "docker volume rm", or \`git push -f\`⏎EOF
echo 'rm -rf /' "git push -f" '$(git push -f)' "x > .env"
echo docker compose down -v
grep -rn "DROP DATABASE" . | head
grep 'DROP DATABASE' dump.sql; psql -l
echo 'DROP DATABASE x' > a.sql || psql -l
ls # rm -rf /
command -v dropdb
bash script.sh 'git push -f'
psql -c "SELECT * FROM log WHERE query LIKE '%DROP DATABASE%'"
psql -c 'DROP TABLE old -- not DROP DATABASE'
psql -c 'DROP SCHEMA old'
rm -rf build ~/.cache/pip /tmp/x "$HOME/shop/dist" * .
rm -rf "$OUT/" "$(mktemp -d)"/* ""
rm -rf '~' ./~ ~backup.txt~
rm -f ~/*.log
(cd / && ls); rm -rf *
cd ~ && ls && cd - && rm -rf *
pushd ~; popd; rm -rf *
cd "$(git rev-parse --show-toplevel)" && rm -rf *
HOME=/tmp/scratch/a; cd /tmp/scratch/b && rm -rf *
cat .env ~/.ssh/id_rsa.pub 2>&1 >/dev/null
source .env && sort < .env
cp .env .env.example
echo KEY= >> .env.example
echo .env >> .gitignore
sed -n 1p .env
sed -i /.env/d .gitignore
sed -Ei 's/x/.env/' README.md
perl -Mstrict -ne print .env
rsync -a --exclude .env src/ out/
scp -i ~/.ssh/id_rsa a host:b
chmod 600 ~/.ssh/id_rsa
ssh-keygen -lf ~/.ssh/id_rsa
git rm --cached .env
git restore --staged .env
git checkout -b fix/api.key
git checkout -- .env.example
openssl req -new -key a.key -out a.csr
uv run --env-file .env pytest -k dropdb
uv add dropdb
npx prettier --check .env
touch src/credentials.py
docker compose down
docker compose --env-file .env up -d
docker run --rm -v data:/data alpine ls
docker volume ls
docker volume rm --help
docker system prune -f
docker exec db grep 'DROP DATABASE' log
systemctl restart postgresql
systemctl status nginx
systemctl stop postgresql-exporter
launchctl load com.shop.bot.plist
brew services stop redis
"""


@pytest.fixture(autouse=True)
def home(scratch_home, monkeypatch):
    monkeypatch.setenv("HOME", HOME)
    monkeypatch.setenv("USERPROFILE", HOME)


def refusal(tool, given_input, cwd, services):
    decision = judge(tool, given_input, Context(cwd=cwd, project=cwd, find_vault=lambda: None, services=services))
    return decision and decision.reason


def judged(command, services=SERVICES):
    return refusal("Bash", {"command": command.replace("⏎", "\n")}, CWD, services)


@pytest.mark.parametrize("reason", STOPPED)
def test_stopped(reason):
    assert [line for line in STOPPED[reason].strip().split("\n") if reason not in (judged(line) or "")] == []


def test_passed():
    assert [line for line in PASSED.strip().split("\n") if judged(line)] == []


def test_no_service_is_protected_unless_listed():
    assert judged("brew services stop --all; systemctl stop postgresql", []) is None


def test_tools_that_write_files(tmp_path):
    for tool, key in (("Write", "file_path"), ("Edit", "file_path"), ("NotebookEdit", "notebook_path")):
        assert ".env.example" in refusal(tool, {key: f"{CWD}/.env"}, CWD, ())
        assert refusal(tool, {key: f"{CWD}/.env.example", "content": "rm -rf /"}, CWD, ()) is None
    assert refusal("Read", {"file_path": f"{CWD}/.env"}, CWD, ()) is None
    (tmp_path / ".env").touch()
    (tmp_path / "settings").symlink_to(".env")
    assert refusal("Write", {"file_path": "settings"}, str(tmp_path), ())


def test_which_files_hold_credentials():
    yes = r"""
    .env .ENV a/.env.production .env-local prod.env .envrc .ssh .ssh/config C:\Users\me\.ssh\work id_ed25519 id_rsa_work
    tls/server.key example.com.pem .aws/config .kube/config .docker/config.json .git-credentials credentials
    .claude/.credentials.json config/secrets.yml client_secret_1.json secrets/db_password team-secrets/notes.md
    """
    no = """
    .env.example .env.local.sample example.env env.py .env/lib/site.py .environment .env.d.ts id_rsa.pub id_rsa_test.py
    credentials.py credentials.example.json src/credentials/store.ts docs/secrets.md secrets/shop/package.json
    secrets/.gitkeep config.json key keys.json
    """
    assert [path for path in yes.split() if not is_credential_file(path)] == []
    assert [path for path in ["", *no.split()] if is_credential_file(path)] == []


@pytest.mark.parametrize(
    "command",
    ["$(" * 5000, "sudo " * 5000, "eval " * 99, "ls;" * 6000, "x" * 200_001, "docker exec " + "psql " * 4000],
    ids=len,
)
def test_what_is_too_involved_to_check_is_denied(command):
    assert "Split it up" in judged(command)


@pytest.mark.parametrize("given_input", [{}, {"command": None, "file_path": 7}, {"command": "", "file_path": "a\0b"}])
def test_odd_input_passes(given_input):
    assert refusal("Bash", given_input, "", ()) is refusal("Write", given_input, "", ()) is None


PIECES = [*"'\"`\\$(){}<>|&;#~=\n\0\ud800 -", "<<", "$(", "$'", " rm ", " cp ", " cd ", " sh ", " psql ", " cat ", "x"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=15))
def test_broken_syntax_hides_nothing_before_it(pieces):
    judged("".join(pieces))
    assert "forced push" in judged("git push -f\n" + "".join(pieces))


def test_it_loads_next_to_nothing():
    code = (
        "import json, sys, typing, pathlib, graphify.support, graphify.interfaces.claude; before = set(sys.modules)\n"
        "from graphify.interfaces.claude.guardrails import Context, judge\n"
        "judge('Bash', {'command': 'ls; git status'}, Context(cwd='/', project='/', find_vault=None))\n"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name for name in loaded if "guardrails" not in name} == {
        "graphify.support.credentials",
        "graphify.support.decisions",
        "graphify.support.shell",
    }
