# SHIM graphify.export.output
from graphify.export.output import records_of as records_of
