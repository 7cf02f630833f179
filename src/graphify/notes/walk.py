# SHIM graphify.notes.scan
from graphify.notes.scan import Entries as Entries, walk_folders as walk_folders
