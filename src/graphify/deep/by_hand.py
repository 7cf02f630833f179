# SHIM graphify.deep.adding
from graphify.deep.adding import Deep as Deep
