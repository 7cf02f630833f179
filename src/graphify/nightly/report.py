# SHIM graphify.nightly.notes
from graphify.nightly.notes import NightlyResult as NightlyResult
