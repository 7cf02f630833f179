"""Programs may rely on what the user docs show. A released line of `surface.txt` is never changed or removed."""

import dataclasses
import inspect
from pathlib import Path

from fastapi.testclient import TestClient
from mcp import Client

import graphify
from graphify.interfaces.cli import parser_for
from graphify.interfaces.cli.commands import COMMANDS
from graphify.interfaces.web.app import make_app
from graphify.settings import UserSettings, VaultSettings
from interfaces.claude.test_mcp import talk
from promises.shown import is_shown
from promises.using import use_everything

PINNED = Path(__file__).with_name("surface.txt")
USERS_OWN = {"properties", "labels"}  # the keys under these are a vault's
# What only the other doors call, and what a family of commands is made with.
PLUMBING = {"choices", "days_of", "for_agent", "maps_at", "project_memory", "run_jobs", "session", "take_messages"}
PLUMBING |= {"repair_index", "stale_timers", "to_build"}
FAMILIES = {"Deep", "Learnings", "Skills", "Telegram"}


def python_api():
    for name in graphify.__all__:
        thing = getattr(graphify, name)
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        yield f"python {name}"
        yield from (f"python {name}.{field}" for field in fields if name not in FAMILIES)
        for method in vars(thing).keys() - PLUMBING:
            function = getattr(vars(thing)[method], "__func__", vars(thing)[method])
            if inspect.isfunction(function) and (method[0] != "_" or (method == "__init__" and not fields)):
                for at, one in enumerate(list(inspect.signature(function).parameters.values())[1:], 1):
                    place = "keyword" if one.kind is one.KEYWORD_ONLY else f"argument {at}"
                    yield f"python {name}.{method} {place} {one.replace(annotation=one.empty)}"
                yield f"python {name}.{method}"


def flags():
    for command in COMMANDS:
        for action in parser_for(command)._actions:
            for name in set(action.option_strings or [action.metavar or action.dest]) - {"-h", "--help"}:
                yield from (f"command {command} {name} {choice}".strip() for choice in action.choices or [""])


def tools():
    for tool in talk(Client.list_tools).tools:
        required = tool.input_schema.get("required", ())
        yield f"tool {tool.name}"
        yield from (
            f"tool {tool.name} {name}{'?' * (name not in required)}" for name in tool.input_schema["properties"]
        )


def routes(root):
    described = TestClient(make_app(root, "token"), base_url="http://localhost").get("/openapi.json").json()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            yield f"route {method} {path}"
            yield from (f"route {method} {path} {one['name']}" for one in route.get("parameters", ()))
    for name, shape in described["components"]["schemas"].items():
        yield from (f"route-shape {name}.{key}" for key in shape.get("properties", ()))


def keys(value, above=""):
    if isinstance(value, list):
        for one in value:
            yield from keys(one, f"{above}[]")
    elif isinstance(value, dict):
        for key, one in value.items():
            yield f"{above}.{key}"
            if key not in USERS_OWN:
                yield from keys(one, f"{above}.{key}")


def test_the_public_surface_is_what_was_promised(cli, monkeypatch, tmp_path):
    answers = use_everything(cli, monkeypatch, tmp_path / "vault", tmp_path / "shop")
    found = {*python_api(), *flags(), *tools(), *routes(tmp_path / "vault")}
    found |= {f"json {name} {key}" for name, answer in answers for key in keys(answer)}
    found |= {f"vault-setting {name}" for name in VaultSettings._fields}
    found |= {f"user-setting {name}" for name in UserSettings._fields}
    shown = set(filter(is_shown, found))
    (tmp_path / PINNED.name).write_text("".join(f"{line}\n" for line in sorted(shown)), encoding="utf-8")
    pinned = set(PINNED.read_text(encoding="utf-8").splitlines())
    assert sorted(pinned - found) == [], "this breaks programs that were written against a release"
    assert sorted(pinned - shown) == [], "these are promised, so the user docs must show them"
    assert sorted(shown - pinned) == [], f"the user docs show these, so pin {tmp_path / PINNED.name}"
