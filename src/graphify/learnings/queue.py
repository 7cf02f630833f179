# SHIM graphify.learnings.actions
from graphify.learnings.actions import Waiting as Waiting, decide_proposal as decide_proposal, waiting_in as waiting_in
