# SHIM graphify.recall.spread
from graphify.recall.spread import Neighbours as Neighbours
