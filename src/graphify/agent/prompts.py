"""UserPromptSubmit: notice a correction, a preference or a request to remember; pass on what Telegram holds."""

from graphify.claude.capture.prompts import heard_in, is_machine_turn
from graphify.agent.session import Call, Reply
from graphify.folders import user_folder
from graphify.memory.off_record import off_record


def handle(call: Call) -> Reply:
    if call.agent:
        return None
    parts = [_noted(call)]
    if (user_folder("state") / "telegram").exists():  # all that those who have no bot pay for it
        from graphify.claude.hooks.telegram import messages

        parts.append(messages(call))
    if not (said := list(filter(None, parts))):
        return None
    contexts, notices = zip(*said, strict=True)
    reply = call.with_context("\n\n".join(contexts))
    notice = "\n".join(filter(None, notices))
    return reply | {"systemMessage": notice} if notice else reply


def _noted(call: Call) -> tuple[str, str] | None:
    """For the agent, and for the user."""
    prompt = call.text("prompt")
    if not is_machine_turn(prompt) and (scope := off_record(prompt)):
        from graphify.agent.off_record import keep_nothing

        return keep_nothing(call, scope)
    if not heard_in(prompt):
        return None
    from graphify.claude.capture.unsaved import is_unsaved
    from graphify.agent.jobs import leave
    from graphify.secret_filter import redact

    # The whole prompt is filtered, since a private span or a key may run over sentences.
    # Addresses and phone numbers stay: the user is shown what is noted, and a rule is of no use without them.
    filtered, removed = redact(prompt, contacts=False)
    heard = heard_in(filtered)
    if is_unsaved(call.buffer, call.session):
        heard = [one for one in heard if one.label == "remember"]
    if not heard:
        return None
    leave(call, "prompt", heard=[vars(one) for one in heard], prompt=call.prompt_id)
    noted = " / ".join(one.text for one in heard)
    if removed:
        noted += f" (left out: {', '.join(sorted(set(removed)))})"
    if not call.root.is_dir():
        return (
            f"The vault {call.root} is missing, so this is waiting and not saved yet: {noted}",
            f"graphify could not save this yet, since the vault {call.root} is missing: {noted}\n"
            "It is waiting. Bring the vault back, or run `graphify setup --vault DIR` with its new place.",
        )
    context = (
        f"graphify is saving this from the prompt, so it needs no storing: {noted}\n"
        "An earlier rule that this contradicts may still be active; delete_memory retires it."
    )
    return context, f"graphify noted: {noted}"
