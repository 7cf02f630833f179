# SHIM graphify.views.ledger
from graphify.views.ledger import mark_of as mark_of
