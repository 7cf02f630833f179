# SHIM graphify.notes.exclusions
from graphify.notes.exclusions import PACKAGES as PACKAGES, Ignored as Ignored
