# SHIM graphify.nightly.shared.store
from graphify.nightly.shared.store import Flushed as Flushed
from graphify.nightly.shared.store import flush as flush
