"""Give a PowerShell command the words of the Unix command that does the same: `Remove-Item -Recurse` is `rm -r`."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from graphify.support.shell import UNKNOWN, ShellCommand, located
from graphify.support.windows_shells.names import VERBS
from graphify.support.windows_shells.parameters import ALIASES, CMDLETS, UNIX_NAMES, Argument, Bound, bind
from graphify.support.windows_shells.variables import as_path

_OTHER_DRIVE = re.compile(r"[A-Za-z]{2,}:")  # such as `Env:` and `HKLM:`, which hold no files
_EXCLUSION = r"(?:\$_\.)?(?:Full)?Name\s+-(?:ne|notin|notlike|notmatch)\s[^-{}]*+"
_MAX_CONDITION = 2000  # characters
# These only pass on some of what is piped into them, or print nothing.
_PLAIN = {
    **dict.fromkeys(("select-object", "where-object", "sort-object", "measure-object", "convertfrom-json"), "head"),
    **dict.fromkeys(("out-string", "out-host", "format-table", "format-list", "convertto-json"), "cat"),
    **dict.fromkeys(("out-null", "start-sleep"), "true"),
    "get-process": "ps",
    "get-date": "date",
    "get-variable": "printenv",
    "pop-location": "popd",
}


class PowerShellCommand(ShellCommand):
    """A command of a PowerShell script."""

    shell = "powershell"

    def __init__(self, cwd: str, source: "PowerShellCommand | None" = None) -> None:
        super().__init__(cwd, source)
        self.span = (0, 0)  # where it stands in the script
        self.items = [UNKNOWN]  # what it gives: texts, or paths that may have wildcards
        self.is_deep = False  # its items are also looked for in subfolders
        self.piped = source.items if source else []
        self.is_piped_deep = bool(source and source.is_deep)

    def output(self) -> str:
        """Return its standard output, as far as the script spells it out."""
        return super().output() if UNKNOWN in self.items else "\n".join(self.items)


def fill_in(command: PowerShellCommand, typed: str, arguments: list[Argument]) -> None:
    """Set a command's words, files and output from its name and arguments."""
    typed = typed.removeprefix(located(""))  # as in `& (Get-Command git)`
    arguments = [entry for argument in arguments for entry in argument.splatted or [argument]]
    name = typed.lower().removeprefix("microsoft.powershell.management\\")
    if name in ("cd..", "cd\\", "cd~"):  # functions that come with PowerShell
        name, arguments = "cd", [Argument([name[2:]], [name[2:]])]
    name = _old_alias(name, arguments) or ALIASES.get(name, name)
    given = bind(name, arguments)
    is_cmdlet = name in CMDLETS or name in _PLAIN or bool(re.fullmatch(rf"(?i)(?:{VERBS})-[a-z\d]+", name))
    if not is_cmdlet or (typed in UNIX_NAMES and not given.is_valid):  # off Windows, `rm -rf` is the program
        words = [word for argument in arguments for word in argument.words]
        command.words = [as_path(typed), *(as_path(word) if word.startswith("~") else word for word in words)]
        command.items = [command.output() or UNKNOWN]
        return
    command.cmdlet = [name, *given.spelled()]
    if given.has("whatif"):
        command.words = ["true"]
    elif name in _TRANSLATIONS:
        command.words = _TRANSLATIONS[name](command, given)
    else:
        command.words = [_PLAIN[name]] if name in _PLAIN else command.cmdlet


def only_leaves_out_names(command: PowerShellCommand, text: str) -> bool:
    """Tell whether a command, typed as `text`, passes on all that is piped into it but for some names."""
    if command.cmdlet[:1] != ["where-object"] or len(text) > _MAX_CONDITION:
        return False
    condition = re.sub(r"'[^']*'|\"[^\"]*\"", "''", text)
    return bool(re.fullmatch(rf"(?i)[\w?-]+[\s{{]+{_EXCLUSION}(?:-and\s+{_EXCLUSION})*\}}?\s*", condition))


def _old_alias(name: str, arguments: list[Argument]) -> str:
    """Return the cmdlet that a program's name means in Windows PowerShell, if the arguments are that cmdlet's."""
    if name in ("curl", "wget") and any(argument.parameter in ("outfile", "uri") for argument in arguments):
        return "invoke-webrequest"
    names_file = arguments and (arguments[0].parameter or "." in "".join(arguments[0].words))
    return "set-content" if name == "sc" and names_file else ""


def fill_in_method(command: PowerShellCommand, method: str, arguments: list[str]) -> None:
    """The same for a static method of .NET, such as `io.file::writealltext`. Most get no words."""
    paths = [as_path(argument) for argument in arguments] or [UNKNOWN]
    if method.startswith(("io.file::write", "io.file::append", "io.file::create")):
        command.words = ["echo", *arguments[1:2]]
        command.written = paths[:1]
    elif method.startswith("io.file::read"):
        command.words = ["cat", paths[0]]
    elif method in ("io.file::delete", "io.directory::delete"):
        command.words = ["rm", *["-r"] * (arguments[1:] not in ([], ["$false"])), paths[0]]
    elif method in ("io.file::copy", "io.file::move", "io.directory::move"):
        command.words = ["cp" if method.endswith("copy") else "mv", *paths[:2]]
    elif method.startswith("environment::getenvironmentvariable"):
        command.words = ["printenv", *arguments[:1]]
    elif method == "environment::getfolderpath" and paths[0].lower() == "userprofile":
        command.items = [as_path("~")]
    elif method == "io.path::combine":
        command.items = ["/".join(paths)]


class _Paths(NamedTuple):
    paths: list[str]
    patterns: list[str]  # that choose among what is in them


def _paths(command: PowerShellCommand, given: Bound) -> _Paths:
    paths = given.get("path") or command.piped
    patterns = [pattern for pattern in given.get("filter") + given.get("include") if pattern not in ("*", "*.*")]
    return _Paths([as_path(path) for path in paths], patterns)


def _remove(command: PowerShellCommand, given: Bound) -> list[str]:
    paths, patterns = _paths(command, given)
    is_recursive = given.has("recurse") or command.is_piped_deep
    if paths and all(map(_OTHER_DRIVE.match, paths)):
        return ["unset", *paths]
    if command.is_piped_deep and not given.has("path") and len(paths) == 1 and not paths[0].endswith("/*"):
        folder, _, pattern = paths[0].rpartition("/")
        paths, patterns = [folder], [pattern]
    if patterns and is_recursive and len(patterns) == 1:
        return ["find", *(path.removesuffix("*") or "." for path in paths), "-name", patterns[0], "-delete"]
    if patterns:
        paths = [os.path.join(path.removesuffix("*"), pattern) for path in paths for pattern in patterns[:20]]
    return ["rm", *["-r"] * is_recursive, *["-f"] * given.has("force"), *paths]


def _list(command: PowerShellCommand, given: Bound) -> list[str]:
    paths, patterns = _paths(command, given)
    if any(path.lower().startswith(("env:", "variable:")) for path in paths):
        return ["printenv"]
    command.is_deep = given.has("recurse")
    command.items = []
    for path in paths[:20] or ["."]:
        if not patterns and ("*" in path or os.path.isfile(os.path.join(command.cwd, path))):
            command.items.append(path if "/" in path else f"./{path}")
        else:
            command.items += [f"{path.removesuffix('*').rstrip('/') or '.'}/{one}" for one in patterns[:20] or ["*"]]
    if given.has("file") and not command.is_deep:
        command.items = [UNKNOWN if item.endswith("/*") else item for item in command.items]
    return ["ls", *paths]


def _name_path(command: PowerShellCommand, given: Bound) -> list[str]:
    command.items = _paths(command, given).paths
    return ["printenv"] if any(map(_OTHER_DRIVE.match, command.items)) else ["ls", *command.items]


def _join(command: PowerShellCommand, given: Bound) -> list[str]:
    below = [*given.get("childpath"), *given.rest]
    command.items = [as_path("/".join([path, *below])) for path in (given.get("path") or command.piped)[:20]]
    return ["true"]


def _parent(command: PowerShellCommand, given: Bound) -> list[str]:
    if not given.has("leaf"):
        command.items = [os.path.dirname(path) or UNKNOWN for path in _paths(command, given).paths]
    return ["true"]


def _here(command: PowerShellCommand, given: Bound) -> list[str]:
    command.items = [command.cwd]
    return ["pwd"]


def _locate(command: PowerShellCommand, given: Bound) -> list[str]:
    command.items = [located(name) for name in given.get("name")] or [UNKNOWN]
    return ["which", *given.get("name")]


def _print(command: PowerShellCommand, given: Bound) -> list[str]:
    command.items = [*given.get("inputobject"), *given.rest] or command.piped
    return ["echo", *command.items]


def _write(command: PowerShellCommand, given: Bound) -> list[str]:
    files = [as_path(path) for path in given.get("path")]
    command.written += [file for file in files if not _OTHER_DRIVE.match(file)]
    if command.source and not given.has("value"):
        return ["cat"]
    return ["echo", *given.get("value")]


def _tee(command: PowerShellCommand, given: Bound) -> list[str]:
    return ["tee", *map(as_path, given.get("path"))]


def _create(command: PowerShellCommand, given: Bound) -> list[str]:
    paths = [os.path.join(path, *given.get("name")[:1]) for path in map(as_path, given.get("path") or [""])]
    kind = "".join(given.get("itemtype")).lower()
    if kind.startswith("d"):
        return ["mkdir", *paths]
    if kind.endswith(("link", "junction")):
        return ["ln", "-s", *map(as_path, given.get("value")), *paths]
    command.written += paths
    return ["echo", *given.get("value")]


def _copy(command: PowerShellCommand, given: Bound) -> list[str]:
    program = "cp" if command.cmdlet[0] == "copy-item" else "mv"
    return [program, *_paths(command, given).paths, *map(as_path, given.get("destination") or ["."])]


def _rename(command: PowerShellCommand, given: Bound) -> list[str]:
    paths = _paths(command, given).paths or [UNKNOWN]
    return ["mv", *paths, os.path.join(os.path.dirname(paths[0]), *map(as_path, given.get("newname")[:1]))]


def _search(command: PowerShellCommand, given: Bound) -> list[str]:
    lists_files = command.source and command.source.words[:1] == ["ls"]  # it then searches what is in them
    files = _paths(command, given).paths if given.has("path") or lists_files else []
    return ["grep", "|".join(given.get("pattern")), *files]


def _fetch(command: PowerShellCommand, given: Bound) -> list[str]:
    files = [as_path(file) for file in given.get("outfile")]
    return ["curl", *given.get("uri"), *(["-o", files[0]] if files else [])]


def _start(command: PowerShellCommand, given: Bound) -> list[str]:
    if folders := given.get("workingdirectory"):
        command.cwd = os.path.join(command.cwd, as_path(folders[0]))
    words = re.findall(r'(?:"[^"]*"|\S)+', " ".join(given.get("argumentlist")))
    return [as_path("".join(given.get("path"))), *(word.replace('"', "") for word in words)]


def _evaluate(command: PowerShellCommand, given: Bound) -> list[str]:
    return ["pwsh", "-Command", "\n".join(given.get("command") or command.piped)]


def _on_paths(*words: str) -> Callable[[PowerShellCommand, Bound], list[str]]:
    return lambda command, given: [*words, *_paths(command, given).paths]


def _stop_service(command: PowerShellCommand, given: Bound) -> list[str]:
    states = {state.lower() for state in given.get("startuptype") + given.get("status")}
    if command.cmdlet[0] == "set-service" and not states & {"disabled", "stopped"}:
        return command.cmdlet
    return ["systemctl", "stop", *(given.get("name") or command.piped)]


def _name_service(command: PowerShellCommand, given: Bound) -> list[str]:
    command.items = given.get("name") or [UNKNOWN]
    return ["systemctl", "status", *given.get("name")]


_TRANSLATIONS: dict[str, Callable[[PowerShellCommand, Bound], list[str]]] = {
    **dict.fromkeys(("set-content", "add-content", "clear-content", "out-file", "export-csv"), _write),
    **dict.fromkeys(("write-output", "write-host"), _print),
    **dict.fromkeys(("copy-item", "move-item"), _copy),
    **dict.fromkeys(("get-item", "resolve-path", "convert-path"), _name_path),
    **dict.fromkeys(("invoke-webrequest", "invoke-restmethod"), _fetch),
    **dict.fromkeys(("stop-service", "remove-service", "set-service"), _stop_service),
    "remove-item": _remove,
    "get-childitem": _list,
    "get-content": _on_paths("cat"),
    "test-path": _on_paths("test", "-e"),
    "mkdir": _on_paths("mkdir"),
    "set-location": lambda command, given: ["cd", *(_paths(command, given).paths or [as_path("~")])],
    "push-location": _on_paths("pushd"),
    "get-location": _here,
    "get-command": _locate,
    "join-path": _join,
    "split-path": _parent,
    "tee-object": _tee,
    "new-item": _create,
    "rename-item": _rename,
    "select-string": _search,
    "start-process": _start,
    "invoke-expression": _evaluate,
    "get-service": _name_service,
    "stop-process": lambda command, given: ["kill", *given.get("id"), *given.get("name")],
    "invoke-sqlcmd": lambda command, given: ["sqlcmd", *given.get("query")],
}
