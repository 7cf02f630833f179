"""The cmdlets that are understood, their aliases, and how PowerShell binds arguments to their parameters."""

from typing import NamedTuple

_FILES = "filter= include= exclude= force"
_TEXT = f"path= value= | {_FILES} encoding= stream= nonewline"
_WEB = "uri= | outfile= method= headers= body= contenttype= timeoutsec= usebasicparsing"
# Those that may be given by position come before `|`, and those that take a value end in `=`.
CMDLETS = {
    "remove-item": f"path= | {_FILES} recurse",
    "get-childitem": f"path= filter= | {_FILES} recurse depth= name file directory hidden attributes=",
    "get-item": f"path= | {_FILES}",
    "get-content": f"path= | {_FILES} totalcount= tail= head= first= last= encoding= delimiter= readcount= raw wait",
    "set-content": _TEXT,
    "add-content": _TEXT,
    "clear-content": _TEXT,
    "out-file": "path= encoding= | inputobject= width= append force noclobber nonewline",
    "export-csv": "path= | delimiter= encoding= append force notypeinformation",
    "tee-object": "path= | variable= encoding= append",
    "new-item": "path= | name= itemtype= value= force",
    "mkdir": "path= | force",
    "copy-item": f"path= destination= | {_FILES} recurse container",
    "move-item": f"path= destination= | {_FILES}",
    "rename-item": "path= newname= | force",
    "select-string": "pattern= path= | include= exclude= context= encoding= simplematch casesensitive quiet list",
    "test-path": f"path= | {_FILES} pathtype=",
    "resolve-path": "path= | relative",
    "convert-path": "path= |",
    "join-path": "path= childpath= | resolve",
    "split-path": "path= | parent leaf",
    "set-location": "path= |",
    "push-location": "path= | stackname=",
    "get-location": "|",
    "get-command": "name= | commandtype= module= totalcount= all",
    "write-output": "inputobject= | noenumerate",
    "write-host": "inputobject= | foregroundcolor= backgroundcolor= separator= nonewline",
    "invoke-webrequest": _WEB,
    "invoke-restmethod": _WEB,
    "invoke-expression": "command= |",
    "invoke-sqlcmd": "query= | serverinstance= database= username= password=",
    "start-process": "path= argumentlist= | workingdirectory= verb= windowstyle= wait nonewwindow",
    "stop-process": "id= | name= force",
    "get-service": "name= |",
    "stop-service": "name= | force nowait",
    "remove-service": "name= |",
    "set-service": "name= | startuptype= status= force",
}
_COMMON = "erroraction= warningaction= errorvariable= outvariable= verbose debug whatif confirm passthru"
_SAME_PARAMETERS = {
    **dict.fromkeys(("literalpath", "lp", "pspath", "filepath"), "path"),
    "ea": "erroraction",
    "wi": "whatif",
    "type": "itemtype",
    "target": "value",
    "args": "argumentlist",
    "object": "inputobject",
    "displayname": "name",
}
_ALIASES = """remove-item rm ri del erase rd rmdir; get-childitem ls dir gci; get-item gi; get-content cat gc type;
add-content ac; clear-content clc; tee-object tee; new-item ni; mkdir md; copy-item cp copy cpi; move-item mv move mi;
rename-item ren rni; select-string sls; resolve-path rvpa; set-location cd sl chdir; push-location pushd;
pop-location popd; get-location pwd gl; write-output echo write; invoke-webrequest iwr; invoke-restmethod irm;
invoke-expression iex; start-process start saps; stop-process kill spps; get-service gsv; stop-service spsv;
select-object select; where-object where ?; foreach-object foreach %; sort-object sort; measure-object measure;
format-table ft; format-list fl; start-sleep sleep; get-command gcm; get-process gps; get-variable gv"""
ALIASES = {alias: row.split()[0] for row in _ALIASES.split(";") for alias in row.split()[1:]}
UNIX_NAMES = ("rm", "rmdir", "ls", "cat", "tee", "mkdir", "cp", "mv", "kill", "sort")  # aliases only on Windows


class Argument(NamedTuple):
    """A value, or a parameter with any value that a colon joins to it."""

    values: list[str]  # as a cmdlet gets it
    words: list[str]  # as a program does
    parameter: str = ""  # in lower case, without the dash
    splatted: "tuple[Argument, ...]" = ()  # the entries of a hash table, which stand in its place


class Bound:
    """A cmdlet's arguments, by the full names of their parameters."""

    def __init__(self) -> None:
        self.named: dict[str, list[str]] = {}
        self.rest: list[str] = []  # that no parameter took
        self.is_valid = True

    def has(self, name: str) -> bool:
        """Whether a parameter is given, and not turned off."""
        return name in self.named and [value.lower() for value in self.named[name]] != ["$false"]

    def get(self, name: str) -> list[str]:
        """Return a parameter's values."""
        return self.named.get(name, [])

    def spelled(self) -> list[str]:
        """Return them as long options and operands, so that all ways to type one call are alike."""
        options = [f"--{name}" for name in self.named if name != "path" and self.has(name)]
        others = [value for name, values in self.named.items() if name != "path" for value in values]
        return [*options, *self.get("path"), *others, *self.rest]


def bind(cmdlet: str, arguments: list[Argument]) -> Bound:
    """Bind arguments as PowerShell does: by a parameter's name or the start of it, and the others by position."""
    positional, _, others = CMDLETS.get(cmdlet, "").partition("|")
    takes_value = {name.rstrip("="): "=" in name for name in f"{positional} {others} {_COMMON}".split()}
    bound = Bound()
    unnamed: list[list[str]] = []
    unread = iter(arguments)
    for argument in unread:
        if argument.words == ["--"]:  # the end of the parameters
            continue
        if not argument.parameter:
            bound.is_valid &= not "".join(argument.words).startswith("--")
            unnamed.append(argument.values)
            continue
        name = _full_name(argument.parameter, list(takes_value))
        bound.is_valid &= name in takes_value
        needs_value = takes_value.get(name) and not argument.values
        bound.named[name] = next(unread, argument).values if needs_value else argument.values
    free = [name for name in positional.replace("=", "").split() if name not in bound.named]
    bound.named.update(zip(free, unnamed, strict=False))
    bound.rest = [value for values in unnamed[len(free) :] for value in values]
    bound.is_valid &= not bound.rest
    return bound


def _full_name(typed: str, names: list[str]) -> str:
    """Return the parameter that is meant, or the word as typed if it fits none or several."""
    meanings = {name: name for name in names}
    meanings |= {alias: name for alias, name in _SAME_PARAMETERS.items() if name in names and alias not in names}
    if typed in meanings:
        return meanings[typed]
    common = _COMMON.replace("=", "").split()
    fitting = [name for name in names if name.startswith(typed) and name not in common]
    fitting = fitting or [name for spelling, name in meanings.items() if spelling.startswith(typed)]
    return fitting[0] if len(fitting) == 1 else typed
