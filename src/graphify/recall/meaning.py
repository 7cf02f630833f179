# SHIM graphify.recall.seeds
from graphify.recall.seeds import meaning_of as meaning_of
