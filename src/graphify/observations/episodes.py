# SHIM graphify.observations.runs
from graphify.observations.runs import Episode as Episode, episodes_in as episodes_in, has_failed as has_failed, mends as mends
