# SHIM graphify.observations.runs
from graphify.observations.runs import commands_of as commands_of
