# SHIM graphify.memory.reminders
from graphify.memory.reminders import Reminder as Reminder
from graphify.memory.reminders import fitting_rules as fitting_rules
from graphify.memory.reminders import within as within
