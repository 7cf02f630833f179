# SHIM graphify.observations.runs
from graphify.observations.runs import CAUSES as CAUSES, cause_in as cause_in, printed as printed
