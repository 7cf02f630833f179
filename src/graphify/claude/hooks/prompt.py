"""UserPromptSubmit: notice a correction, a preference or a request to remember; pass on what Telegram holds."""

from graphify.claude.capture.prompts import heard_in
from graphify.claude.hooks.call import Call, Reply
from graphify.folders import user_folder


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
    return call.with_context("\n\n".join(contexts)) | {"systemMessage": "\n".join(notices)}


def _noted(call: Call) -> tuple[str, str] | None:
    """For the agent, and for the user."""
    if not heard_in(prompt := call.text("prompt")):
        return None
    from graphify.claude.hooks.jobs import leave
    from graphify.secret_filter import redact

    # The whole prompt is filtered, since a private span or a key may run over sentences.
    # Addresses and phone numbers are left to the writer, which knows what the vault's settings say of them.
    if not (heard := heard_in(redact(prompt, contacts=False)[0])):
        return None
    leave(call, "prompt", heard=[vars(one) for one in heard], prompt=call.text("prompt_id")[:100])
    noted = " / ".join(one.text for one in heard)
    context = (
        f"graphify is saving this from the prompt, so it needs no storing: {noted}\n"
        "An earlier rule that this contradicts may still be active; delete_memory retires it."
    )
    return context, f"graphify noted: {noted}"
