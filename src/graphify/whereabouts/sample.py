# SHIM graphify.whereabouts.moves
from graphify.whereabouts.moves import keep_sample as keep_sample
