# SHIM graphify.agent.project_memory
from graphify.agent.project_memory import Metadata as Metadata
