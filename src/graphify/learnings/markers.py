# SHIM graphify.learnings.learning
from graphify.learnings.learning import markers_in as markers_in
