# SHIM graphify.index.inventory
from graphify.index.inventory import Reach as Reach, change_reach as change_reach, node_of_file as node_of_file, read_reach as read_reach
