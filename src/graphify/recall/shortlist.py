# SHIM graphify.recall.keywords
from graphify.recall.keywords import LARGE as LARGE, LENGTH as LENGTH
