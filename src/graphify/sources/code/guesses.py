# SHIM graphify.sources.code.resolve
from graphify.sources.code.resolve import Guesses as Guesses
