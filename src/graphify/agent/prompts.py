"""Capture a correction, a preference or a request to remember from a prompt."""

from graphify.agent.jobs import enqueue
from graphify.agent.session import Session
from graphify.claude.capture.prompts import captures_in, is_machine_turn
from graphify.memory.off_record import off_record


def capture_prompt(session: Session, prompt: str, *, prompt_id: str, transcript: str) -> tuple[str, str] | None:
    """Queue what is worth keeping. Return what to tell the agent and the user, if anything."""
    if not is_machine_turn(prompt) and (scope := off_record(prompt)):
        from graphify.agent.off_record import keep_nothing

        return keep_nothing(session, scope, prompt=prompt, prompt_id=prompt_id, transcript=transcript)
    if not captures_in(prompt):
        return None
    from graphify.claude.capture.unsaved import is_unsaved
    from graphify.secret_filter import redact

    # The whole prompt is filtered, since a private span or a key may run over sentences.
    # Addresses and phone numbers stay: the user is shown what is noted, and a rule is of no use without them.
    filtered, removed = redact(prompt, contacts=False)
    captures = captures_in(filtered)
    if is_unsaved(session.buffer, session.id):
        captures = [one for one in captures if one.label == "remember"]
    if not captures:
        return None
    enqueue(session, "prompt", heard=[vars(one) for one in captures], prompt=prompt_id)
    noted = " / ".join(one.text for one in captures)
    if removed:
        noted += f" (left out: {', '.join(sorted(set(removed)))})"
    if not session.root.is_dir():
        return (
            f"The vault {session.root} is missing, so this is waiting and not saved yet: {noted}",
            f"graphify could not save this yet, since the vault {session.root} is missing: {noted}\n"
            "It is waiting. Bring the vault back, or run `graphify setup --vault DIR` with its new place.",
        )
    context = (
        f"graphify is saving this from the prompt, so it needs no storing: {noted}\n"
        "An earlier rule that this contradicts may still be active; delete_memory retires it."
    )
    return context, f"graphify noted: {noted}"
