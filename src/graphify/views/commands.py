# SHIM graphify.views.generated_files
from graphify.views.generated_files import generate_skills as generate_skills, tracked_unasked as tracked_unasked
