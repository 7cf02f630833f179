"""What developers' words mean to a comparison of rules. A hyphen joins the words of one phrase."""

# Each row: the alternatives, of which a project picks one, and then the words for what they are for.
TOOLS = (
    ("npm pnpm yarn bun", "package manager install dependency script js typescript node workspace command"),
    ("pip poetry uv pipenv conda pdm hatch", "package manager install dependency python venv environment command"),
    ("jest vitest mocha jasmine ava", "test runner framework unit js typescript"),
    ("pytest unittest nose", "test runner framework unit python"),
    ("rspec minitest", "test runner framework unit ruby"),
    ("junit testng spock", "test runner framework unit java"),
    ("cypress playwright selenium puppeteer", "test runner framework e2e browser"),
    ("black ruff yapf autopep8", "format python"),
    ("flake8 pylint ruff", "lint python"),
    ("prettier biome dprint", "format js typescript"),
    ("eslint biome oxlint tslint", "lint js typescript"),
    ("mypy pyright pyre", "type check checker python"),
    ("webpack vite rollup esbuild parcel turbopack rspack", "bundle bundler build"),
    ("maven gradle bazel", "build java"),
    ("postgres mysql mariadb sqlite mongodb dynamodb cockroachdb", "database storage data"),
    ("redis memcached valkey", "cache"),
    ("rabbitmq kafka sqs nats", "queue message broker event"),
    ("celery rq dramatiq arq sidekiq bullmq", "queue job background"),
    ("prisma drizzle typeorm sequelize knex kysely", "orm database query access"),
    ("jenkins github-actions circleci travis buildkite gitlab-ci", "ci build pipeline"),
    ("heroku vercel netlify fly fly.io railway cloudflare aws gcp azure", "deploy host cloud provider"),
    ("terraform pulumi cloudformation cdk opentofu", "infra infrastructure"),
    ("sentry rollbar bugsnag honeybadger", "error track tracker report"),
    ("husky lefthook", "git hook"),
    ("mkdocs docusaurus vitepress", "docs site"),
    ("docker podman", "container"),
    ("react vue svelte angular", "framework frontend ui"),
    ("redux zustand mobx jotai recoil", "state management manage global"),
    ("tailwind css-modules styled-components sass emotion", "style css"),
    ("flask django fastapi", "framework web python"),
    ("express fastify koa hono", "framework web"),
    ("axios fetch ky", "http client request call api"),
    ("httpx aiohttp urllib", "http client request call python"),
    ("moment dayjs date-fns luxon", "date time handle"),
    ("zod yup joi valibot", "validate schema"),
    ("pandas polars", "dataframe data"),
    ("loguru structlog", "log python"),
    ("winston pino bunyan", "log"),
    ("jira linear trello asana github-issues", "ticket issue track tracker bug"),
    ("graphql grpc rest", "api endpoint"),
)
# These may well differ from one language or folder to the next.
STYLES = (
    ("tab space", "indent"),
    ("single-quote double-quote", "string quote"),
    ("snake-case camel-case pascal-case kebab-case", "name case"),
    ("named-export default-export", "export"),
    ("absolute relative", "import path"),
    ("class-component function-component", "react component hook"),
    ("google numpy sphinx", "docstring format"),
    ("imperative past-tense present-tense", "mood tense"),
    ("british american", "spelling english"),
    ("english romanian turkish chinese german french spanish portuguese japanese", "language"),
    ("squash rebase merge-commit", "merge pr commit strategy"),
    ("main master develop trunk", "branch"),
    ("monday tuesday wednesday thursday friday saturday sunday", "day morning afternoon"),
    ("hourly daily weekly biweekly monthly quarterly", ""),
    ("json yaml toml xml csv", "format"),
    ("markdown restructuredtext asciidoc", "format"),
    ("utc local-time", "timezone time"),
    ("short verbose", ""),
    ("debug info warn", "log level"),
    ("lowercase uppercase", ""),
)
# Nobody uses two of these for one job, so naming another is a swap even if nothing says so.
EXCLUSIVE = "npm pip jest pytest tab single-quote named-export class-component british"

# The first of each row stands for the others.
SYNONYMS = """
pr prs pull-request mr merge-request
database db dbs
postgres postgresql pg
mongodb mongo
production prod
dev development
local locally laptop
js javascript
typescript ts
node node.js nodejs
dayjs day.js
golang go-code go-file
kubernetes k8s
yaml yml
sass scss
tailwind tailwind-css tailwindcss
github-actions gha
gcp google-cloud
e2e end-to-end
docs documentation
config configuration
dependency dep
environment env
variable var
function func
lint linter
format formatter
log logger
indent indentation
test test-suite suite
deploy ship
edit modify touch alter hand-edit
delete remove
ask permission confirm confirmation check-with-me check-in-with-me
approval approve reviewer sign-off
reply answer response respond
summary summarize summarise recap
short concise brief terse
verbose detailed
type-hint type-annotation
message msg
force-push
timeout time-out
expire expiry expiration ttl lifetime
changelog change-log
lockfile lock-file
ticket ticket-number ticket-id
print print-statement
console.log console-log
full whole entire
generated autogenerated auto-generated
function-component functional-component
camel-case camelcase
pascal-case pascalcase
daily nightly every-day every-night
weekly every-week once-a-week
biweekly every-two-weeks every-other-week fortnightly
monthly every-month once-a-month
british uk
warn warning
restructuredtext rst
directly straight
manually by-hand
line line-length line-width
"""

# Words that say where a rule holds, wherever they stand in it.
ENVIRONMENTS = "production staging dev local qa sandbox preview legacy existing windows linux macos hotfix"
PLACES = """frontend backend mobile ios android admin docs site service worker script notebook prototype test unit
integration e2e sql yaml json markdown makefile css html bash shell ci"""
LANGUAGES = "python golang rust java js typescript ruby php kotlin swift"
# What has a version: a number beside one of these is no limit or port.
VERSIONED = "python node java golang ruby php rust postgres mysql react django rails typescript ubuntu kubernetes"

# A rule may leave these unsaid. But two that each name one of a group, and not the same, are about different things.
ASPECTS = {
    "action": {
        "run": "run ran execute",
        "write": "write wrote written add create include put leave",
        "update": "update",
    },
    "order": {"before": "before", "after": "after"},
    "edge": {"start": "start begin", "end": "end finish"},
    "bound": {"most": "max maximum at-most cap up-to", "least": "min minimum at-least", "usual": "default"},
}
UNITS = {
    "time": "ms millisecond s sec second m min minute h hr hour d day week month year",
    "clock": "am pm",
    "size": "b kb mb gb mib gib byte",
    "share": "% percent",
    "width": "char character col column",
    "length": "line",
    "count": "times",
}
UNITS_OF_SUBJECTS = {"timeout": "time", "expire": "time", "coverage": "share", "line": "width", "port": "port"}

# These narrow a ban, as in "never call it directly". Elsewhere they add little.
MANNERS = """directly manually automatically long wide small quick plain old exact raw style full process value number
size count length policy command"""

# Words that tell nothing of what a rule is about.
FILLER = """
acceptable across actually again ago agree ahead allow allowed already also always anymore anything anyway anywhere
app approach around avoid back ban banned basically became become belong best better bother btw bump called cannot
change classic code codebase company completely convention correction current cut day dead decide decided decision
decrease default definitely deprecated dir directory earlier enable end enough ever every everyone everything
everywhere extend fact feel file finally fine folder follow forbidden forward free future fyi generally get glad go
goes going gone good got handle happen happy heads hey hmm honestly increase instance instead just keep kept last let
lib library like limit listen live longer lower made make manage mandatory month mostly move necessary need needed
never new nope normally now nowadays obviously officially oh ok okay onward open optional per permanently permit
please prefer previously project quit raise rather really recently reduce relax remember reminder rename repo
repository require required requirement revert right rule safe said say set shorten simply since sit something sorry
sprint standard start stay stick still stop store stored strictly stuff supposed sure switch target team tell thanks
thing think threshold time today told too tool totally try turn upgrade use used using usually version via wait want
way week welcome well went whenever within work yeah yes yesterday yourself
"""
