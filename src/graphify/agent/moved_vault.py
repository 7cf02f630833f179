# SHIM graphify.agent.jobs
from graphify.agent.jobs import waiting_jobs as waiting_jobs
