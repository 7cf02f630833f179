# SHIM graphify.memory.tasks
from graphify.memory.tasks import AddedTask as AddedTask
from graphify.memory.tasks import category_of as category_of
from graphify.memory.tasks import take_task as take_task
