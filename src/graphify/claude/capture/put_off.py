"""The tasks in a prompt: what the user puts off. What they ask for now is the agent's work, and no task."""

import re

from graphify.claude.capture.open_items import LATER, MUST, OPENER, Item, as_task, has_condition, is_order, is_question
from graphify.claude.capture.prompts import sentences_of, typed_lines

_TODO = re.compile(r"(?im)^to-?do: ")  # which `typed_lines` would take for pasted code
_PLEASE = r"(?P<please>(?:can|could|would) you (?:please )?)?"
# After these, anything is a task. `Remind me` also asks for what the user has forgotten, and that is none.
_REMINDER = re.compile(
    rf"(?i){OPENER}{_PLEASE}(?:"
    rf"remind (?:me|us) (?:{LATER} )?to (?!what |which |whom )"
    r"|(?:add|create|make|file) a (?:task|todo|to-do|reminder): "
    r"|(?:aminte[sș]te-mi|adu-mi aminte) s[aă] "
    r"|提醒我(?:一下)?(?!.*(?:什么|怎么|哪|多少|吗))|待办[:：] ?"
    r")(?P<task>.+)"
)
_REMINDER_TURKISH = re.compile(r"(?i)(?:bana )?(?P<task>.+m[ae][ym][ıi]) (?:bana )?hat[ıi]rlat[.!]?$")
# After these, only an order is: a note may hold a fact, and a program has tasks and reminders of its own.
_NOTE = re.compile(
    rf"(?i){OPENER}{_PLEASE}(?:"
    r"(?:add a task|(?:add|create|make|file) a (?:todo|to-do|reminder)) to "
    r"|(?:note to self|for later|action item): "
    r")(?P<task>.+)"
)
_SHOULD = rf"(?:{MUST}|let's|don't forget to)"
# The time has to open or end the clause. Inside it, it is about something else: `check the later commits`.
_LATER_FIRST = re.compile(rf"(?i){OPENER}(?:{LATER}|one day),? {_SHOULD} (?P<task>.+)")
_LATER_LAST = re.compile(rf"(?i){OPENER}{_SHOULD} (?P<task>.+ {LATER})[.!]?$")
_TIME_OF_A_FEATURE = re.compile(rf"(?i)\b(?:(?:that|which) \w+s|to run|or) {LATER}")  # `a banner that shows on Monday`
_WORK_FOR_NOW = re.compile(r"(?i)[,;] (?:but|so|for now)\b.*|[,;] and .*\bnow\b.*")


def put_off(prompt: str) -> list[Item]:
    items = []
    for line in typed_lines(_TODO.sub("Add a task: ", prompt)):
        for said in sentences_of(line):
            if text := as_task(_task_in(said.replace("’", "'"))):
                items.append(Item(text, said, by_user=True))
    return items


def _task_in(sentence: str) -> str:
    clause = _WORK_FOR_NOW.sub("", sentence)
    found = _REMINDER.match(clause) or _REMINDER_TURKISH.match(clause) or _NOTE.match(clause)
    if is_question(sentence) and not (found and found.groupdict().get("please")):
        return ""
    if found:
        return found["task"] if found.re is not _NOTE or is_order(found["task"]) else ""
    if has_condition(clause) or _TIME_OF_A_FEATURE.search(clause):
        return ""
    found = _LATER_FIRST.match(clause) or _LATER_LAST.match(clause)
    return found["task"] if found and is_order(found["task"]) else ""
