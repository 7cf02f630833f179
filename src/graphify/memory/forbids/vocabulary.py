"""The names by which a rule's plain words are known to be a command or a file."""

from graphify.memory.reversals.vocabulary import TOOLS


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


PROGRAMS = _names("""
npm npx pnpm yarn bun bunx deno pip pip3 pipx poetry uv uvx pipenv conda mamba pdm virtualenv easy_install python
python2 python3 pytest unittest nosetests tox nox mypy pyright ruff flake8 pylint isort yapf autopep8 jest vitest
mocha eslint tslint prettier biome tsc ts-node tsx webpack vite cypress playwright prisma git gh docker docker-compose
podman kubectl helm terraform tofu pulumi cdk ansible-playbook aws gcloud gsutil heroku vercel netlify flyctl wrangler
firebase supabase alembic django-admin rails rake rspec rubocop mvn gradle bazel cmake cargo rustup gofmt dotnet
composer brew apt apt-get yum dnf systemctl sudo rm chmod chown curl wget ssh scp rsync psql redis-cli dropdb sed grep
rg pkill killall twine dbt
""")
# These are also everyday words, so they need a sign that the command is meant.
AMBIGUOUS = _names("""
make go just black hatch node find cat kill bundle gem fly mix bash sh tee dd mysql
""")
SUBCOMMANDS = _names("""
install uninstall add remove update upgrade publish link audit ci sync lock freeze run exec build push pull commit
merge rebase reset stash checkout switch restore clean cherry-pick tag revert filter-branch apply destroy delete
import deploy prune down up migrate downgrade compose system volume generate fmt
""")
EXTENSIONS = _names("""
py pyi ipynb js jsx mjs cjs ts tsx vue svelte go rs rb java kt swift c h cc cpp hpp cs php ex exs dart scala sh sql
proto graphql prisma json jsonl yaml yml toml ini cfg conf xml csv tsv txt md mdx rst html css scss svg png lock lockb
sum mod snap po pot mo tf tfstate tfvars hcl gradle properties plist pbxproj env db sqlite sqlite3 pem key log parquet
bzl nix golden map
""")
FILE_NAMES = _names("""
Makefile Dockerfile Jenkinsfile Gemfile Procfile Pipfile Vagrantfile LICENSE CODEOWNERS node_modules
""")
# Names that look like a path.
NO_PATHS = _names("""
node.js next.js nuxt.js vue.js react.js three.js d3.js chart.js day.js moment.js express.js console.log process.env
and/or ci/cd i/o a/b tcp/ip ui/ux n/a read/write get/set try/except try/catch async/await if/else .then .net
origin/main origin/master
""")
BRANCHES = ("main", "master", "develop", "trunk")
# Options that mean one thing whatever program has them.
PROGRAM_OF_OPTION = {"--no-verify": "git", "--amend": "git commit", "--no-gpg-sign": "git"}
VAGUE_OPTIONS = ("--force", "--all", "--yes", "--verbose", "--quiet", "--debug", "--help")
# What people call a command, as patterns for folded text.
DEEDS = {
    r"force[- ]?push(?:ing|es)?|push(?:ing)? (?:with )?force": "git push --force",
    r"push(?:ing)?(?: (?:code|commits|changes|anything))?": "git push",
    r"commit(?:ting)?(?: (?:code|changes|anything))?": "git commit",
    r"amend(?:ing)?(?: (?:a )?commits?)?": "git commit --amend",
    r"rebas(?:e|ing)": "git rebase",
    r"hard[- ]reset(?:ting|s)?": "git reset --hard",
    r"(?:skip|bypass)(?:p?ing)? (?:the )?(?:git |pre-commit |commit )hooks?": "git --no-verify",
    r"(?:run(?:ning)? )?(?:the )?migrations?|migrate": "* migrate",
}
_RIVALS = [options.split() for options, _ in TOOLS] + [["make", "just"], ["grep", "rg"], ["find", "fd"]]


def are_rivals(program: str, other: str) -> bool:
    """Tell whether a project picks one of these two programs for the same job."""
    return other in PROGRAMS | AMBIGUOUS and any(program in row and other in row for row in _RIVALS)
