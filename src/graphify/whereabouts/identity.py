# SHIM graphify.whereabouts.records
from graphify.whereabouts.records import identity_of as identity_of
