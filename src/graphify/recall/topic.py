# SHIM graphify.recall.keywords
from graphify.recall.keywords import is_on_topic as is_on_topic, notes_on_topic as notes_on_topic, weight_of as weight_of
