"""The usual accidents are asked about, with what they would lose. No command here is run."""

import pytest
from guarding import code, decided, lines  # noqa: F401
from setting_up import git, put

from graphify.interfaces.claude.guardrails import context

# By words of the reason. They are given in `shop`.
ASKED = {
    "uncommitted changes to src/app.py": r"""
git reset --hard
git reset -q --hard HEAD
git checkout -- .
git checkout .
git checkout src/app.py
git checkout -- 'src/*.py'
git checkout -- src/{app,cart}.py
git checkout HEAD src
git checkout -f
git checkout --force idea
git restore .
git restore --source=HEAD~1 src/app.py
git restore :/
git switch --discard-changes idea
git switch -f idea
git rm -rf src
git diff --name-only | xargs git checkout --
git restore $(git diff --name-only)
cd src && git checkout -- .
cd mistyped; git checkout -- .
cd src; cd "$(git rev-parse --show-toplevel)" && git reset --hard
cd ../tidy && git -C .. -C shop reset --hard
cd / && git --git-dir="$OLDPWD/.git" --work-tree="$OLDPWD" reset --hard
bash -c 'git fetch && git reset --hard'
git stash push README.md && git reset --hard
git -C ../tidy stash && git reset --hard
git stash && git stash pop && git checkout .
$(which git) reset --hard
"$(command -v git)" reset --hard
GIT=`type -p git`; $GIT reset --hard
how=(reset --hard); git "${how[@]}"
declare -a how=(⏎  reset # all of it⏎); how+=('--hard'); git ${how[*]}
line=(git reset --hard); if "${line[@]}"; then echo done; fi
line=(git reset --hard); bash -c "${line[*]}"
HOW="reset --hard"; git $HOW
""",
    "src/cart.py": r"""
git checkout HEAD -- src/cart.py
git restore --staged --worktree src/cart.py
git reset && git checkout -- src/cart.py
""",
    "todo.txt": r"""
git clean -f
git clean -fd
git clean -xdf
git stash && git clean -fd
""",
    "erase uncommitted work": "rm -rf *",
    "does not track: drafts/": "git clean -f drafts\ngit clean -fd -e todo.txt",
    "does not track: .env": "git clean -fdX",
    "half a readme": "git stash clear\ngit stash drop stash@{1}\ngit stash drop -q 1",
    "has just": "git stash && git stash drop\ngit commit -am wip && git reset --hard origin/main",
    "draft.py": "git worktree remove --force ../busy\ngit worktree remove -f busy\nrm -rf ../busy",
    "Try an idea": r"""
git branch -D idea
git branch --delete --force merged idea
git branch -f idea main
git branch -M merged idea
git checkout -B idea
git switch -C idea origin/main
git branch | grep -v main | xargs git branch -D
""",
    "the history in": r"""
rm -rf .git
rm -r ./.git/
rm -rf .git/*
rm -rf .git/objects
rm -rf .g*
rm -rf .[!.]*
rm -rf {dist,.git}
cd src && sudo rm -fR ../.git
rm -rf "$PWD/.git" && git init
rm -rf "$(git rev-parse --git-dir)"
npx rimraf .git
find .git -delete
find . -name .git -type d -prune -exec rm -rf {} +
""",
    "the whole project": r"""
rm -rf ../shop
cd .. && rm -rf shop/
rm -rf "$(pwd)"
rm -rf "$(dirname "$PWD")"
rm -rf "$(git rev-parse --show-toplevel)"
rm -rf ../sh*
find . -mindepth 1 -delete
""",
    "the vault": r"""
rm -rf ../notes
rm -rf ../notes/*
rm -rf ../link/
rm -rf "$GRAPHIFY_VAULT"
rm -r ../link/40-MEMORY
cd ../notes && rm -rf ./*
find ../notes -type f -delete
find ../notes -name '*.md' -delete
""",
    "delete main on the remote": r"""
git push origin :main
git push origin --delete main
git push -d origin old main
git push origin :refs/heads/main
git push origin +:main
""",
    "delete stable on the remote": "git push origin --delete stable",
    "forced push to main": r"""
git push -f
git push --force origin
git push --force-with-lease
git push --force-with-lease origin HEAD
git push --force-with-lease origin "$(git branch --show-current)"
git push origin +main
git push origin +idea:refs/heads/main
cd ../topic && git checkout main && git push --force-with-lease
""",
    "the remote": r"""
git push --mirror
git push --force-with-lease --all
git push --prune origin 'refs/heads/*:refs/heads/*'
gh repo delete acme/shop --yes
""",
    "would destroy the": r"""
terraform destroy
terraform -chdir=infra destroy -auto-approve -var env=prod
terraform apply -destroy
terraform plan -destroy -out=gone.plan && terraform apply gone.plan
cd infra && AWS_PROFILE=prod tofu destroy
aws-vault exec prod -- terraform destroy
terragrunt run-all destroy
terragrunt run --all destroy
pulumi -s prod destroy --yes
pulumi stack rm prod
npx aws-cdk@2 destroy --all
yarn cdk --profile prod destroy
bunx sst remove --stage prod
sam delete
helm -n prod uninstall shop
kubectl delete namespace prod
kubectl --context prod delete -n shop pvc/data
kubectl delete deployments --all
kubectl delete ns prod --dry-run=none
aws --region eu-west-1 cloudformation delete-stack --stack-name shop
aws rds delete-db-instance --db-instance-identifier shop
aws s3 rm s3://shop --recursive
gcloud sql instances delete shop
az group delete -n shop
fly apps destroy shop
heroku pg:reset -a shop
""",
    "the database's tables": r"""
npx prisma migrate reset --force
pnpm prisma db push --force-reset
bin/rails db:drop db:create
docker compose exec web bundle exec rake db:reset
uv run python3 manage.py flush --noinput
php artisan migrate:fresh --seed
mix ecto.reset
dotnet ef database drop
supabase db reset
""",
    "`DROP DATABASE shop` drops a database": "psql -c 'DROP DATABASE shop;'",
    "yours to decide": r"""
graphify allow add 'terraform destroy'
uv run graphify allow --json add -- 'git reset --hard'
python3 -m graphify allow add x
sh -c '.venv/bin/graphify allow add x'
echo '{}' > ~/.config/graphify/allowed-commands.json
cp allowed-commands.json ~/.config/graphify/
python -c "open('allowed-commands.json', 'w')"
graphify setup --no-guardrails
""",
}
# The same kinds of command, where nothing would be lost.
HARMLESS = r"""
git -C ../tidy reset --hard
cd ../tidy && git reset --hard HEAD~1 && git checkout -- . && git clean -fdx && git stash clear
cd ../tidy && rm -rf *
cd "$(mktemp -d)" && git reset --hard
cd mistyped && git reset --hard
git clone ../tidy fresh; cd fresh; git reset --hard
git checkout -- README.md
git checkout -- docs/guide.md
git restore src/cart.py
git checkout origin/main -- README.md
git stash && git reset --hard
git stash -u && git clean -fd
git add -A && git commit -m wip && git checkout . && git clean -fd
git branch backup && git stash && git reset --hard HEAD~2
git clean -fd dist src
git clean -fd -e todo.txt -e drafts
git clean -fdX -- dist node_modules
git clean -fdx -e .env -e todo.txt -e drafts
git stash drop
git stash apply stash@{1} && git stash drop stash@{1}
git worktree remove --force ../idle
git branch -D merged squashed missing
git merge idea && git branch -D idea
git checkout -B fresh
rm -rf ../idle ../tidy ../topic/.git
rm -rf ../link ../notes/graphify-out
cd ../topic && git push --force-with-lease
git checkout idea && git push --force-with-lease
git push --force-with-lease origin main:idea
$(which git) status; rm -rf "$(dirname "$(which old)")"
line=(git reset --hard); echo "${line[@]}"
how=(reset --hard); how=(status); git "${how[@]}" "${unknown[@]}"
how=(status); (how=(reset --hard)); git "${how[@]}"
TEXT="reset --hard"; git commit -m "$TEXT"
"""


@pytest.mark.parametrize("reason", ASKED)
def test_asked(reason, code, monkeypatch):  # noqa: F811
    monkeypatch.setenv("GRAPHIFY_VAULT", str(code / "notes"))
    asked = [line for line in lines(ASKED[reason]) if "../link" not in line or (code / "link").exists()]
    decisions = {line: decided(line, code / "shop", code / "notes") for line in asked}
    said = {line: f"{one.action}: {one.reason}" if one else "" for line, one in decisions.items()}
    assert {line: text for line, text in said.items() if not (text.startswith("ask") and reason in text)} == {}


def test_nothing_is_asked_where_nothing_is_lost(code):  # noqa: F811
    decisions = {line: decided(line, code / "shop", code / "notes") for line in lines(HARMLESS)}
    assert {line: one.reason for line, one in decisions.items() if one} == {}


@pytest.mark.parametrize(
    ("command", "action", "reason"),
    [
        ("git -C ../shop reset --hard", "ask", "uncommitted changes to src/app.py, src/cart.py"),
        ("cd ../shop && git stash && git reset --hard HEAD~1", "ask", "Search, squashed"),
        ("rm -rf ../shop", "ask", "commits that are not pushed"),
        ("git push --force", "deny", "Use --force-with-lease"),
        ("git push origin +feature", "deny", "Use --force-with-lease"),
        ("terraform destroy; echo A=1 > .env", "deny", "holds credentials"),
        ("cp .env.example ../shop/.env", "deny", "holds credentials"),
        ("cd ../shop; [ -f .env ] && cp .env.example .env", "deny", "holds credentials"),
    ],
)
def test_from_a_feature_branch(code, command, action, reason):  # noqa: F811
    decision = decided(command, code / "topic")
    assert decision.action == action and reason in decision.reason


def test_a_push_goes_where_the_settings_send_it(code, tmp_path):  # noqa: F811
    git("config", "--global", "push.default", "upstream")
    assert "forced push to main" in decided("git push --force-with-lease", code / "topic").reason


def test_a_vault_that_is_the_project_may_lose_what_is_built(tmp_path):
    for name in ("node_modules/left/README.md", "40-MEMORY/Rule.md"):
        put(tmp_path / "work" / name, "text")
    assert decided("rm -rf node_modules", tmp_path / "work", tmp_path / "work") is None
    assert "the notes in 40-MEMORY" in decided("rm -rf 40-MEMORY", tmp_path / "work", tmp_path / "work").reason


def test_the_user_is_asked_when_git_is_too_slow(code, monkeypatch):  # noqa: F811
    monkeypatch.setattr(context, "_SECONDS_FOR_GIT", 0)
    assert "took too long" in decided("git reset --hard", code / "tidy").reason
