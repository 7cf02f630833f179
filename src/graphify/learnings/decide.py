# SHIM graphify.learnings.proposals
from graphify.learnings.proposals import evidence_key as evidence_key, link_to as link_to
