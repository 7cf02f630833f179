# SHIM graphify.index.search
from graphify.index.search import MOST_ASKED as MOST_ASKED, PROPOSALS as PROPOSALS, UNANSWERED as UNANSWERED
