"""UserPromptSubmit: notice a correction, a preference or a request to remember."""

from graphify.claude.capture.prompts import heard_in
from graphify.claude.hooks.call import Call, Reply


def handle(call: Call) -> Reply:
    if call.agent or not heard_in(prompt := call.text("prompt")):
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
    return call.with_context(context) | {"systemMessage": f"graphify noted: {noted}"}
