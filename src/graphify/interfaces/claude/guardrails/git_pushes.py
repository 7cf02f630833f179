"""Ask before a push deletes or rewrites a default branch, and have other forced pushes take a lease."""

from fnmatch import fnmatchcase

from graphify.interfaces.claude.guardrails.context import Context
from graphify.interfaces.claude.guardrails.git_repository import GitCall
from graphify.support.decisions import Decision
from graphify.support.shell import Program, has, split

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_TAKE_A_LEASE = (
    "a forced push can overwrite commits on the remote that you have not seen. Use --force-with-lease in place of"
    " --force or a leading +, and name the branch."
)


def push_decision(program: Program, earlier: list[Program], context: Context) -> Decision | None:
    """Judge a `git push`. Git is asked only about one that forces or deletes."""
    call = GitCall(program, context)
    options, operands = split(call.words, "-o --push-option --repo --receive-pack --exec")
    if has(options, "-n --dry-run -h --help"):
        return None
    if "--mirror" in options:
        return Decision("ask", "a mirror is a forced push of every branch, and deletes those that only the remote has.")
    refspecs = operands[1:]
    is_forced = has(options, "-f --force --force-with-lease")
    deletes = has(options, "-d --delete")
    if not (is_forced or deletes or "--prune" in options or any(word.startswith(("+", ":")) for word in refspecs)):
        return None
    if has(options, "--all --branches"):
        refspecs = ["*"]
    elif not refspecs and not deletes and "--tags" not in options:
        leased = options.get("--force-with-lease", "").partition(":")[0]
        refspecs = [_implied_refspec(call, earlier) or leased or "HEAD"]
    defaults = _default_branches(call)
    for refspec in refspecs:
        source, colon, target = refspec.removeprefix("+").rpartition(":")
        if refspec.removeprefix("+") == ":":  # every branch that both have
            source = target = "*"
        elif target in ("HEAD", "@") or "$" in target:
            target = call.branch(earlier)
        pattern = target.removeprefix("refs/").removeprefix("heads/")
        if not (branch := next((name for name in defaults if fnmatchcase(name, pattern)), None)):
            continue
        if deletes or (colon and not source):
            return Decision("ask", f"this would delete {branch} on the remote, with the commits that only it has.")
        if is_forced or refspec.startswith("+"):
            return Decision("ask", f"a forced push to {branch} would discard the remote's commits that this lacks.")
        if "--prune" in options and "*" in pattern:
            return Decision("ask", "this would delete every branch on the remote that is not also here.")
    has_no_lease = has(options, "-f --force") or any(word.startswith("+") for word in refspecs)
    return Decision("deny", _TAKE_A_LEASE) if has_no_lease and not deletes else None


def _implied_refspec(call: GitCall, earlier: list[Program]) -> str:
    """Return where a push that names no branch goes, which the repository's settings may decide, or "" if unknown."""
    if not (branch := call.branch(earlier)):
        return ""
    if call.repository.ask("config", "push.default") == ["matching"]:
        return "*"
    tracking = call.repository.ask("for-each-ref", "--format=%(push:lstrip=3)", f"refs/heads/{branch}")
    return tracking[0] if len(tracking) == 1 else branch


def _default_branches(call: GitCall) -> list[str]:
    """Return the branches that the remotes name as their default, and those that usually are."""
    named = call.repository.ask("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD")
    return [*named, *_USUAL_DEFAULTS]
