# SHIM graphify.recall.lookup
from graphify.recall.lookup import Suggester as Suggester, _numbers as _numbers, _triples as _triples, closest as closest
