# SHIM graphify.observations.episodes
from graphify.observations.episodes import CAUSES as CAUSES, cause_in as cause_in, printed as printed
