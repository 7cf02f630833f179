# SHIM graphify.learnings.learning
from graphify.learnings.learning import project_transcripts as project_transcripts, read_transcripts as read_transcripts
