"""Imports in JavaScript and TypeScript: tsconfig.json, package.json and workspaces."""

import json
import shutil

import pytest

from graphify.sources.code.scripts.versions import satisfies


def options(**given):
    return {"compilerOptions": given}


def package(name, **fields):
    return {"name": name, "version": "1.2.0", **fields}


# Each case has its configuration, and for each importer what each import leads to. `others` are there to mislead.
CASES = {
    "paths": {
        "tsconfig.json": '\ufeff{/* a */ "compilerOptions": {"baseUrl": "src", // b\r\n "paths": {'
        '"@/*": ["a/*", "b/*",], "@/deep/*": ["c/*"], "@/deep/one": ["one.ts"],'
        ' "*-view": ["views/*"], "gone/*": ["no/*"]}},}',
        "others": ["src/b/x.ts", "src/a/deep/z.ts", "src/c/one.ts", "src/gone/x.ts", "src/lost.ts", "src/a/x.js"],
        "src/main.ts": {
            "@/x": "src/a/x.ts",
            "@/x.js": "src/a/x.ts",
            "@/y": "src/b/y/index.tsx",
            "@/m.mjs": "src/a/m.mts",
            "@/deep/z": "src/c/z.ts",
            "@/deep/one": "src/one.ts",
            "cart-view": "src/views/cart.ts",
            "plain": "src/plain.ts",
            "gone/x": None,
            "@/lost": None,
        },
    },
    "extends": {
        ".config/first.json": options(baseUrl="../wrong", paths={"old": ["./old.ts"]}),
        ".config/second.json": options(baseUrl=None, paths={"new": ["../lib/new"], "own/*": ["${configDir}/src/*"]}),
        "app/tsconfig.json": {"extends": ["../.config/first.json", "../.config/second", "@tsconfig/node20"]},
        "others": ["wrong/old.ts", ".config/old.ts"],
        "app/main.ts": {"new": "lib/new.ts", "own/a": "app/src/a.ts", "old": None},
    },
    "an inherited baseUrl": {
        "base.json": options(baseUrl="."),
        "app/jsconfig.json": {"extends": "../base.json", **options(paths={"~/*": ["shared/*"]})},
        "others": ["app/shared/a.js"],
        "app/main.js": {"~/a": "shared/a.js"},
    },
    "the nearest config": {
        "tsconfig.json": options(paths={"@/*": ["./top/*"], "only-top": ["./top/a"]}),
        "app/tsconfig.json": options(paths={"@/*": ["./own/*"]}),
        "main.ts": {"@/a": "top/a.ts"},
        "app/main.ts": {"@/a": "app/own/a.ts", "only-top": None, "top/a": None},
    },
    "references": {
        "tsconfig.json": {
            "files": [],
            "references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}],
        },
        "tsconfig.app.json": {"include": ["src"], **options(paths={"$/*": ["./src/*"]})},
        "tsconfig.node.json": {"include": ["*.config.ts"], **options(paths={"$/*": ["./tools/*"]})},
        "src/[id]/main.ts": {"$/a": "src/a.ts"},
        "vite.config.ts": {"$/a": "tools/a.ts"},
    },
    "rootDirs and moduleSuffixes": {
        "tsconfig.json": options(rootDirs=["src", "made"], moduleSuffixes=[".ios", ""]),
        "others": ["src/button.ts", "src.ts"],
        "src/main.ts": {"./api": "made/api.ts", "./button": "src/button.ios.ts", ".": "src/index.ts"},
    },
    "pnpm": {
        "pnpm-workspace.yaml": "packages:\n  - '!**/fixtures/**'\n  - 'libs/**'\n  - ./{app,tools}/\n",
        "libs/config/package.json": package("@acme/config"),
        "libs/config/base.json": options(paths={"%/*": ["${configDir}/inner/*"]}),
        "libs/deep/ui/package.json": package(
            "@acme/ui",
            exports={
                ".": {"types": "./dist/index.d.ts", "import": "./dist/index.js"},
                "./*": "./parts/*.tsx",
                "./icons/*": ["./icons/*.ts"],
                "./secret": None,
                "./env": {"browser": "./browser.ts", "require": "./required.ts", "default": "./env.ts"},
            },
        ),
        "libs/deep/ui/tsconfig.json": options(outDir="dist", rootDir="code"),
        "libs/fixtures/react/package.json": package("react"),
        "app/package.json": package("app", dependencies={"@acme/ui": "workspace:*", "kit": "workspace:@acme/ui@*"}),
        "app/tsconfig.json": {"extends": "@acme/config/base.json"},
        "others": [
            *(
                f"libs/deep/ui/{name}"
                for name in ("parts/secret.tsx", "parts/icons/x.tsx", "browser.ts", "required.ts")
            ),
            "libs/fixtures/react/index.ts",
        ],
        "app/main.ts": {
            "@acme/ui": "libs/deep/ui/code/index.ts",
            "kit/button": "libs/deep/ui/parts/button.tsx",
            "@acme/ui/icons/x": "libs/deep/ui/icons/x.ts",
            "@acme/ui/env": "libs/deep/ui/env.ts",
            "@acme/ui/secret": None,
            "%/a": "app/inner/a.ts",
            "react": None,
        },
    },
    "npm and yarn": {
        "package.json": {"workspaces": {"packages": ["p/*", "!p/out"]}},
        "p/built/package.json": package("built", main="dist/cjs/main.js", types="dist/types/main.d.ts"),
        "p/bundled/package.json": package("bundled", module="dist/bundled.esm.js"),
        "p/bare/package.json": package("bare"),
        "p/newer/package.json": package("newer"),
        "p/renamed/package.json": package("renamed"),
        "p/out/package.json": package("out"),
        "vendor/linked/package.json": package("other-name", main="entry"),
        "p/app/package.json": package(
            "app",
            dependencies={
                "bare": "^1.0.0",
                "newer": "^0.9",
                "renamed": "npm:x@1",
                "linked": "file:../../vendor/linked",
            },
        ),
        "example/package.json": package("example", dependencies={"bare": "^1.0.0"}),
        "others": ["p/newer/index.js", "p/renamed/index.js", "p/out/index.js"],
        "p/app/main.ts": {
            "built": "p/built/src/main.ts",
            "built/dist/extra": "p/built/src/extra.ts",
            "bundled": "p/bundled/src/index.ts",
            "bare": "p/bare/index.js",
            "bare/lib/a.js": "p/bare/lib/a.js",
            "linked": "vendor/linked/entry.js",
            **dict.fromkeys(["newer", "renamed", "out"]),
        },
        "example/main.ts": {"bare": None},
    },
    "imports and its own name": {
        "package.json": package(
            "solo",
            exports="./dist/api.js",
            imports={"#db": {"node": "./src/db.js"}, "#u/*": "./dist/u/*.js", "#x": "x"},
        ),
        "tsconfig.json": options(outDir="dist", rootDir="src"),
        "src/main.ts": {"#db": "src/db.ts", "#u/a": "src/u/a.ts", "solo": "src/api.ts", "#x": None, "solo/db": None},
    },
    "no config": {
        "package.json": package("site", dependencies={"next": "15"}),
        "others": ["src/next/image.js"],
        "src/main.js": {"@/a": "src/a.js", "parts/b": "src/parts/b.js", "./c?worker": "src/c.js", "next/image": None},
    },
}


def is_importer(path):
    return path.endswith((".ts", ".js"))


def files_of(case):
    files = dict.fromkeys(case.get("others", ()), "export {}")
    for path, content in case.items():
        if is_importer(path):
            files |= dict.fromkeys(filter(None, content.values()), "export {}")
            files[path] = "".join(f'import "{name}"\n' for name in content)
        elif path != "others":
            files[path] = content if isinstance(content, str) else json.dumps(content)
    return files


def imports(vault, source):
    edges = vault.graph().out_edges(source, data=True)
    return {target: int(edge["source_location"][1:]) for _, target, edge in edges if edge["relation"] == "imports"}


@pytest.mark.parametrize("name", CASES)
def test_an_import_leads_to_its_source(make_vault, tmp_path, name):
    vault = make_vault(files_of(CASES[name]))
    assert vault.build(tmp_path / "out", formats=["json"]).warnings == []
    for source in filter(is_importer, CASES[name]):
        targets = list(CASES[name][source].values())
        assert imports(vault, source) == {target: targets.index(target) + 1 for target in targets if target}


ALIASED = {"main.ts": 'import { pay } from "$/x"\npay()', "a/x.ts": "export function pay() {}", "b/x.ts": "export {}"}


def alias_to(folder):
    return json.dumps(options(paths={"$/*": [f"./{folder}/*"]}))


def test_a_changed_config_takes_effect_at_the_next_build(make_vault, tmp_path, monkeypatch):
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)  # or else every run would look at all files again

    def build(files):
        vault = make_vault(files)
        result = vault.build(tmp_path / "out", formats=["json"])
        return result.changed, len(result.warnings), sorted(imports(vault, "main.ts"))

    assert build(ALIASED) == (True, 0, [])
    assert build({"tsconfig.json": '{"extends": "./.made/base"}'}) == (True, 1, [])
    assert build({".made/base.json": alias_to("../a")}) == (True, 0, ["a/x.ts", "a/x.ts::pay"])
    assert build({".made/base.json": alias_to("../a") + "// the same"}) == (False, 0, ["a/x.ts", "a/x.ts::pay"])
    assert build({".made/base.json": alias_to("../b")}) == (True, 0, ["b/x.ts"])
    (tmp_path / "vault/tsconfig.json").unlink()
    assert build({}) == (True, 0, [])


def test_a_package_that_joins_the_workspace_is_found(make_vault):
    files = {"package.json": '{"workspaces": ["p/*"]}', "tsconfig.json": '{"extends": "config"}'}
    assert imports(make_vault(ALIASED | files), "main.ts") == {}
    added = {"p/c/package.json": '{"name": "config"}', "p/c/tsconfig.json": alias_to("../../b")}
    assert imports(make_vault(added), "main.ts") == {"b/x.ts": 1}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tsconfig.json", '{\n"a": }', "is not valid JSON (line 2)"),
        ("tsconfig.json", "[]", "does not hold an object"),
        ("tsconfig.json", '{"extends": "./tsconfig.json"}', "in a circle"),
        ("package.json", b"\xff{", "is not valid JSON"),
        ("package.json", "[" * 100_000, "is not valid JSON"),
        ("package.json", " " * 1_000_001, "size limit of 1 MB"),
        ("pnpm-workspace.yaml", "packages: [", "is not valid YAML"),
    ],
    ids=range(7),
)
def test_a_damaged_config_is_named_and_stops_nothing(make_vault, tmp_path, name, content, cause):
    vault = make_vault({name: content, "main.ts": 'import "./a"\nimport "b"', "a.ts": ""})
    for _ in range(2):
        (warning,) = vault.build(tmp_path / "out", formats=["json"]).warnings
        assert warning.startswith(f"{name}: ") and cause in warning
    assert imports(vault, "main.ts") == {"a.ts": 1}


@pytest.mark.parametrize("odd", [None, 3, "", [[None]], {"*": {"path": 1}}, "\0", ["/**", "!"]], ids=repr)
def test_values_of_the_wrong_type_are_passed_over(make_vault, odd):
    fields = "extends references files include exclude name version main exports imports workspaces dependencies"
    config = dict.fromkeys(fields.split(), odd) | options(paths=odd, baseUrl=odd, rootDirs=odd, outDir=odd)
    files = dict.fromkeys(["tsconfig.json", "package.json"], json.dumps(config))
    vault = make_vault(files | {"main.ts": 'import "./a"\nimport "b"\nimport "#c"\nimport "."', "a.ts": ""})
    assert imports(vault, "main.ts") == {"a.ts": 1}


def test_extends_is_followed_only_so_far(make_vault, tmp_path):
    chain = {f"{number}.json": json.dumps({"extends": f"./{number + 1}"}) for number in range(60)}
    vault = make_vault(ALIASED | chain | {"tsconfig.json": '{"extends": "./0"}'})
    (warning,) = vault.build(tmp_path / "out", formats=["json"]).warnings
    assert "more than 50 levels" in warning


def test_a_part_of_a_repository_follows_the_config_above_it(make_vault):
    make_vault({".git/HEAD": "", "tsconfig.json": alias_to("src/b")}, "repository")
    assert imports(make_vault(ALIASED, "repository/src"), "main.ts") == {"b/x.ts": 1}


def test_a_joined_folder_has_its_own_config(make_vault, tmp_path):
    shop = make_vault(ALIASED | {"tsconfig.json": alias_to("b"), "package.json": "{"}, "shop").root
    other = shutil.copytree(shop, tmp_path / "other", ignore=shutil.ignore_patterns("*.json"))
    vault = make_vault({"A.md": "x"})
    (warning,) = vault.build(tmp_path / "out", formats=["json"], join=[shop, other]).warnings
    assert warning.startswith("shop/package.json: ")
    assert (imports(vault, "shop/main.ts"), imports(vault, "other/main.ts")) == ({"shop/b/x.ts": 1}, {})


def test_require_takes_its_own_condition(make_vault):
    manifest = json.dumps(package("me", exports={"import": "./a.mjs", "require": "./a.cjs"}))
    vault = make_vault({"package.json": manifest, "a.mjs": "", "a.cjs": "", "main.js": 'require("me")'})
    assert imports(vault, "main.js") == {"a.cjs": 1}


def test_version_ranges():
    met = ["*", "", "1.x", "^1.1", "~1.2.1", ">= 1.0.0 <2", "^0.1 || ^1", "1.0 - 1.2", "1.2.3", "<=1.2"]
    unmet = ["^2", "^1.3", "~1.1", "1.2.4", ">1.2", "<1", "0.x", "1.0.0 - 1.2.2"]
    assert [wanted for wanted in met + unmet if satisfies("1.2.3", wanted)] == met
    assert not satisfies("0.3.0", "^0.2.0")
