# SHIM graphify.views.entries
from graphify.views.entries import escaped as escaped, unescaped as unescaped
