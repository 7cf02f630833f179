"""What each language gives: symbols, docstrings, and edges that are resolved across files."""

import pytest

from graphify.index.database import with_index

PYTHON = {
    "shop/__init__.py": "from .store import *\nfrom . import util as tools\n",
    "shop/util.py": "def clean(): ...\ndef traced(f): ...\n",
    "shop/store.py": '''
__all__ = ["Store", "open_store"]
class Base:
    def persist(self): ...
class Store(Base):
    """Keeps orders.

    More."""
    def persist(self):
        super().persist()
    def reopened(self) -> Self: ...
    @property
    def parent(self) -> "Base | None": ...
def open_store() -> Store:
    return Store()
def hidden(): ...
''',
    "app.py": """
import shop as s
from shop.util import clean as tidy, traced
@traced
def aliases():
    tidy()
    s.open_store().persist()
    s.hidden()
def shadowed(tidy):
    tidy()
def module_alias():
    s.tools.clean()
def entered():
    with s.Store() as store:
        store.reopened().parent.persist()
def fallback(store: s.Store = None):
    store = store or s.open_store()
    store.persist()
""",
}
PYTHON_EDGES = """
app.py imports shop/__init__.py shop/util.py shop/util.py::clean shop/util.py::traced
shop/__init__.py imports shop/store.py shop/util.py
app.py::aliases calls shop/util.py::traced shop/util.py::clean shop/store.py::open_store shop/store.py::Store.persist
app.py::module_alias calls shop/util.py::clean
app.py::entered calls shop/store.py::Store shop/store.py::Store.reopened shop/store.py::Base.persist
app.py::fallback calls shop/store.py::open_store shop/store.py::Store.persist
shop/store.py::Store inherits shop/store.py::Base
shop/store.py::Store.persist calls shop/store.py::Base.persist
shop/store.py::open_store calls shop/store.py::Store
"""

JAVASCRIPT = {
    "store.js": """
/** Keeps orders. */
class Store { persist() {} }
module.exports = Store;
""",
    "util.js": "exports.clean = function () {};\n",
    "app.js": """
const Base = require("./store");
const { clean: tidy } = require("./util");
class Cart extends Base { pay() { this.persist(); } }
var app = module.exports = {};
app.boot = function () { this.mount(tidy()); };
app.mount = function () { new Cart().pay(); };
""",
}
JAVASCRIPT_EDGES = """
app.js imports store.js util.js util.js::clean
app.js::Cart inherits store.js::Store
app.js::Cart.pay calls store.js::Store.persist
app.js::app.boot calls app.js::app.mount util.js::clean
app.js::app.mount calls app.js::Cart app.js::Cart.pay
"""

TYPESCRIPT = {
    "src/db/store.ts": """
export interface Sink { persist(): void }
/**
 * Keeps orders.
 * @public
 */
export class Store implements Sink { persist(): void {} }
""",
    "src/db/index.ts": 'export { Store as Db } from "./store.js";\n',
    "src/row.tsx": "export default function Row() { return <li /> }\n",
    "src/app.tsx": """
import { Db } from "@/db";
import Line from "./row";
class Cart { constructor(private db: Db) {} pay() { this.db.persist() } }
const List = () => <ul><Line /></ul>;
""",
}
TYPESCRIPT_EDGES = """
src/app.tsx imports src/db/index.ts src/db/store.ts::Store src/row.tsx src/row.tsx::Row
src/db/index.ts imports src/db/store.ts src/db/store.ts::Store
src/db/store.ts::Store inherits src/db/store.ts::Sink
src/app.tsx::Cart.pay calls src/db/store.ts::Store.persist
src/app.tsx::List calls src/row.tsx::Row
"""

GO = {
    "db/store.go": """package db
type Base struct{}
// Keeps orders.
type Store struct{ Base }
func Open() (*Store, error) { return &Store{}, nil }
""",
    "db/base.go": "package db\nfunc (b *Base) Persist() {}\n",
    "main.go": """package main
import ("fmt"; data "example.com/shop/db")
func main() { store, _ := data.Open(); store.Persist(); fmt.Println() }
""",
}
GO_EDGES = """
main.go imports db/store.go db/base.go
main.go::main calls db/store.go::Open db/base.go::Base.Persist
db/store.go::Store inherits db/store.go::Base
db/store.go::Open calls db/store.go::Store
"""

RUST = {
    "src/lib.rs": "mod store;\nmod app;\npub use store::Store as Db;\n",
    "src/store.rs": """
pub trait Sink { fn persist(&self); }
/// Keeps orders.
#[derive(Debug)]
pub struct Store;
impl Store { pub fn open() -> Result<Self, ()> { todo!() } }
impl Sink for Store { fn persist(&self) {} }
""",
    "src/app.rs": "use crate::{Db};\nfn pay() { let db = Db::open()?; db.persist(); }\n",
}
RUST_EDGES = """
src/lib.rs imports src/store.rs src/app.rs src/store.rs::Store
src/app.rs imports src/lib.rs src/store.rs::Store
src/store.rs::Store inherits src/store.rs::Sink
src/app.rs::pay calls src/store.rs::Store.open src/store.rs::Store.persist
"""

JAVA = {
    "db/Store.java": """package shop.db;
/** Keeps orders. */
@Deprecated
public class Store { public void persist() {} public static Store open() { return new Store(); } }
""",
    "app/Till.java": "package shop.app;\nclass Till { void ring() {} }\n",
    "app/Cart.java": """package shop.app;
import shop.db.Store;
class Cart extends Store { Till till; void pay() { persist(); till.ring(); Store.open(); } }
""",
}
JAVA_EDGES = """
app/Cart.java imports db/Store.java db/Store.java::Store
app/Cart.java::Cart inherits db/Store.java::Store
app/Cart.java::Cart.pay calls db/Store.java::Store.persist app/Till.java::Till.ring db/Store.java::Store.open
db/Store.java::Store.open calls db/Store.java::Store
"""

C = {
    "include/store.h": "__BEGIN_DECLS\n\nSHOP_API size_t persist(int order);\n",
    "store.c": """#include <store.h>
#define roundup(x) x
static void flush_all(void) {}
/* Keeps orders. */
size_t persist(int order) { flush_all(); }
""",
    "main.c": '#include "store.h"\nint main(void) { persist(roundup(1)); flush_all(); }\n',
}
C_EDGES = """
main.c imports include/store.h
store.c imports include/store.h
main.c::main calls store.c::persist
store.c::persist calls store.c::flush_all
"""

CPP = {
    "store.h": """namespace shop {
class Base { public: void persist(); };
// Keeps orders.
class SHOP_API Store : public Base {
  Q_OBJECT
 public:
  void pay();
};
}
""",
    "store.cc": '#include "store.h"\nnamespace shop {\nvoid Base::persist() {}\nvoid Store::pay() { persist(); }\n}\n',
    "main.cc": '#include "store.h"\nint main() { auto store = new shop::Store(); store->pay(); }\n',
}
CPP_EDGES = """
main.cc imports store.h
store.cc imports store.h
store.h::Store inherits store.h::Base
store.cc::Store.pay calls store.cc::Base.persist
main.cc::main calls store.h::Store store.cc::Store.pay
"""

SHELL = {
    "lib/store.sh": "# Keeps orders.\npersist() { echo; }\n",
    "bin/deploy": '#!/usr/bin/env bash\n. "$(dirname "$0")/../lib/store.sh"\nship() { persist; }\nship\n',
}
SHELL_EDGES = """
bin/deploy imports lib/store.sh
bin/deploy calls bin/deploy::ship
bin/deploy::ship calls lib/store.sh::persist
"""

CASES = {
    "python": (PYTHON, PYTHON_EDGES, "shop/store.py::Store"),
    "javascript": (JAVASCRIPT, JAVASCRIPT_EDGES, "store.js::Store"),
    "typescript": (TYPESCRIPT, TYPESCRIPT_EDGES, "src/db/store.ts::Store"),
    "go": (GO, GO_EDGES, "db/store.go::Store"),
    "rust": (RUST, RUST_EDGES, "src/store.rs::Store"),
    "java": (JAVA, JAVA_EDGES, "db/Store.java::Store"),
    "c": (C, C_EDGES, "store.c::persist"),
    "cpp": (CPP, CPP_EDGES, "store.h::Store"),
    "shell": (SHELL, SHELL_EDGES, "lib/store.sh::persist"),
}


def whole(graph):
    return dict(graph.nodes(data=True)), sorted(map(repr, graph.edges(data=True)))


@pytest.mark.parametrize("language", CASES)
def test_edges_are_resolved_across_files(make_vault, language):
    files, edges, documented = CASES[language]
    vault = make_vault(files)
    graph = vault.graph()
    found = {(source, one["relation"], to, one["confidence"]) for source, to, one in graph.edges(data=True)}
    rows = map(str.split, edges.strip().splitlines())
    wanted = {(source, relation, to, "EXTRACTED") for source, relation, *targets in rows for to in targets}
    assert {edge for edge in found if edge[1] != "contains"} == wanted
    symbols = {node for node, kind in graph.nodes(data="kind") if kind == "symbol"}
    assert {to for _, relation, to, _ in found if relation == "contains"} == symbols
    texts = with_index(vault.root, lambda db: dict(db.execute("SELECT id, text FROM nodes WHERE text != ''")))
    assert texts == {documented: "Keeps orders."}


@pytest.mark.parametrize("language", CASES)
def test_crlf_and_a_byte_order_mark_change_nothing(make_vault, language):
    files = CASES[language][0]
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()}
    assert whole(make_vault(saved, "windows").graph()) == whole(make_vault(files, "unix").graph())


@pytest.mark.parametrize("language", CASES)
def test_a_graph_made_file_by_file_equals_a_fresh_one(make_vault, language):
    files = CASES[language][0]
    for path in files:
        vault = make_vault({path: files[path]}, "steps")
        vault.graph()
    first, *_, last = files
    (vault.root / first).unlink()
    vault.graph()
    make_vault({last: "\n"}, "steps").graph()
    graph = make_vault({first: files[first], last: files[last]}, "steps").graph()
    fresh = make_vault(files, "fresh").graph()
    assert whole(graph)[1] == whole(fresh)[1]
    assert dict(graph.nodes(data="label")) == dict(fresh.nodes(data="label"))
