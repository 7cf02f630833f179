# SHIM graphify.index.extractions
from graphify.index.extractions import Claim as Claim, changing_claims as changing_claims, claims_stamp as claims_stamp, read_claims as read_claims
