# SHIM graphify.views.folder
from graphify.views.folder import ignore_line as ignore_line
