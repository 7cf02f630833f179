# SHIM graphify.lint
from graphify.lint import Finding as Finding
