# SHIM graphify.index.refresh
from graphify.index.refresh import check_folder as check_folder, read_index as read_index
