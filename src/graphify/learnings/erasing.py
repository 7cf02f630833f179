# SHIM graphify.learnings.proposals
from graphify.learnings.proposals import erase_from_queue as erase_from_queue
