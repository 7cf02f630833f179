# SHIM graphify.index.inventory
from graphify.index.inventory import Source as Source, readings_folder as readings_folder
