"""Ask before a tool tears down infrastructure or empties a database. Plans and dry runs pass."""

import re

from graphify.support.decisions import Decision
from graphify.support.shell import DOCKERS, Program, split

_MANAGED = "the infrastructure that it manages, with the data in it"
_NAMED = "the resources that it names, with the data in them"
_DATABASE = "the database's tables and all their rows"
_TERRAFORMS = "terraform tofu terragrunt"
_CLOUD_CMDLETS = """remove-azresourcegroup remove-azvm remove-azakscluster remove-azcosmosdbaccount remove-azsqlserver
remove-azsqldatabase remove-azstorageaccount remove-cfnstack remove-ec2instance remove-ec2volume remove-rdsdbinstance
remove-rdsdbcluster remove-ddbtable remove-s3bucket"""
# The programs; how their operands begin when they destroy something; and what is lost.
_TEARDOWNS = (
    (_TERRAFORMS, r"(run-all |run |stack run )?destroy", _MANAGED),
    ("pulumi", r"destroy|down|dn|stack (rm|remove)", _MANAGED),
    ("cdk aws-cdk cdktf cdktf-cli vagrant", r"destroy", _MANAGED),
    ("serverless sls sst", r"remove", _MANAGED),
    ("sam eksctl kops amplify", r"delete", _MANAGED),
    ("azd", r"down", _MANAGED),
    ("helm helmfile", r"uninstall|delete|del|un|destroy", "the release, with the volumes that it owns"),
    (
        "kubectl oc",
        r"delete (\S+,)?(ns|namespaces?|pvc?|persistentvolume(claim)?s?|crds?|nodes?|all)([,/]\S+)?",
        _NAMED,
    ),
    (
        "aws",
        r"\S+ (delete-(stack|db-instance|db-cluster|table|cluster|bucket|volume|file-system)|terminate-instances)",
        _NAMED,
    ),
    ("aws", r"s3 rb", _NAMED),
    ("gcloud", r"(\S+ ){0,2}(projects|instances|clusters|databases|disks|buckets|deployments) delete", _NAMED),
    ("gsutil", r"rb", _NAMED),
    ("az", r"(group|vm|aks|cosmosdb|storage account|(sql|postgres|mysql) (db|server|flexible-server)) delete", _NAMED),
    (_CLOUD_CMDLETS, r".*", _NAMED),
    ("doctl", r"(compute (droplet|volume)|databases?|(kubernetes|k8s) cluster) (delete|rm)", _NAMED),
    ("fly flyctl", r"((apps?|volumes?|vol) )?(destroy|delete)", _NAMED),
    ("heroku", r"(apps:|addons:)?destroy|pg:reset", _NAMED),
    ("gh glab", r"repo delete", "the remote repository, with its issues and pull requests"),
    ("prisma", r"migrate reset", _DATABASE),
    ("supabase", r"db reset", _DATABASE),
    ("rails rake", r"(\S+:\S+ )*db:(drop|reset|purge|truncate_all|migrate:reset)(:\w+)?", _DATABASE),
    ("manage.py django-admin", r"flush|reset_db", _DATABASE),
    ("artisan", r"migrate:(fresh|refresh|reset)|db:wipe", _DATABASE),
    ("mix", r"ecto\.(drop|reset)", _DATABASE),
    ("dotnet", r"ef database drop", _DATABASE),
    ("sequelize sequelize-cli typeorm", r"db:drop|schema:drop", _DATABASE),
    ("flyway liquibase", r"clean|drop-?[aA]ll", _DATABASE),
    ("sqlx diesel", r"(database|db) (drop|reset)", _DATABASE),
)
# The same, where it takes an option to make the command destroy.
_TEARDOWN_OPTIONS = (
    (_TERRAFORMS, r"(run-all |run )?apply", ("-destroy", "--destroy", "-destroy=true"), _MANAGED),
    ("aws", r"s3 rm", ("--recursive",), _NAMED),
    ("gsutil gcloud", r"(storage )?rm", ("-r", "-R", "--recursive"), _NAMED),
    ("kubectl oc", r"delete (?!(po|pods?|jobs?)\b)\S+", ("--all",), _NAMED),
    ("prisma", r"db push", ("--force-reset",), _DATABASE),
)
_TOOLS = frozenset(name for row in (*_TEARDOWNS, *_TEARDOWN_OPTIONS) for name in row[0].split())
_LAUNCHERS = (
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "python",
    "py",
    "php",
    "ruby",
    "aws-vault",
    "dotenv",
    "doppler",
    "op",
    *DOCKERS,
)
_VALUED = """-n -s -C -c -a -o --namespace --context --kube-context --kubeconfig --profile --region --project --stack
--cwd --app --stage --output --endpoint-url --subscription --working-dir --terragrunt-working-dir"""
_DRY_RUNS = ("--dry-run", "--dryrun", "--preview-only", "--what-if", "--pretend", "--help", "-help", "-h")
_TEST_DATABASE = ("RAILS_ENV=test", "MIX_ENV=test", "NODE_ENV=test", "APP_ENV=testing", "--env=testing", "--env=test")


def teardown_decision(program: Program, earlier: list[Program]) -> Decision | None:
    """Ask if the program destroys infrastructure or a database, and say which kind."""
    name, arguments = _tool(program)
    if name not in _TOOLS or any(map(_is_dry_run, arguments)) or arguments[-1:] == ["help"]:
        return None
    if name in _TERRAFORMS.split() and any(_plans_to_destroy(other, arguments) for other in earlier[-20:]):
        arguments = [*arguments, "-destroy"]
    # Terraform's options are words after one dash, not letters.
    plain = [word for word in arguments if not re.match(r"-[a-z]{3}", word)]
    operands = " ".join(split(plain, _VALUED)[1])[:500]
    rows = [(names, start, loss) for names, start, given, loss in _TEARDOWN_OPTIONS if set(given) & set(arguments)]
    for names, start, loss in (*_TEARDOWNS, *rows):
        if name in names.split() and re.match(rf"(?:{start})(?: |$)", operands):
            if loss == _DATABASE and set(_TEST_DATABASE) & set(program.command.words):
                return None
            return Decision("ask", f"`{name} {operands[:100]}` in {program.cwd[-200:]} would destroy {loss}.")
    return None


def _tool(program: Program) -> tuple[str, list[str]]:
    """Return the tool and its arguments, also in `yarn cdk destroy` or `python manage.py flush`."""
    if program.name.rstrip("0123456789.") in _LAUNCHERS or program.name == "kubectl":
        is_container = program.name in (*DOCKERS, "kubectl")
        if not is_container or "exec" in program.arguments or "run" in program.arguments:
            for at, word in enumerate(program.arguments):
                if (name := _bare(word)) in _TOOLS:
                    return name, program.arguments[at + 1 :]
    return _bare(program.name), program.arguments


def _bare(word: str) -> str:
    """Return a tool's name without its folder or version, as in `bin/rails` and `aws-cdk@2`."""
    return word.replace("\\", "/").rpartition("/")[2].partition("@")[0].partition(":")[0]


def _is_dry_run(word: str) -> bool:
    option, _, value = word.partition("=")
    return option in _DRY_RUNS and value not in ("false", "none")


def _plans_to_destroy(program: Program, arguments: list[str]) -> bool:
    """Whether an earlier command saves a plan to destroy, in a file that these arguments name."""
    saved = [word.removeprefix("-out=") for word in program.arguments if word != "plan"]
    is_plan = "plan" in program.arguments and "-destroy" in program.arguments
    return is_plan and any(word in saved for word in arguments if not word.startswith("-"))
