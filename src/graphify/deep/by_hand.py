# SHIM graphify.deep.concepts
from graphify.deep.concepts import Deep as Deep
