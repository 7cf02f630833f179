from graphify.support.decisions import Decision, strictest


def test_a_denial_wins_over_a_question():
    decision = strictest([Decision("ask", "Sure?"), None, Decision("deny", "No.")])
    assert (decision.action, decision.reason) == ("deny", "No.")


def test_the_user_hears_each_reason_once():
    decision = strictest([Decision("ask", "One."), Decision("ask", "Two."), Decision("ask", "One.")])
    assert (decision.action, decision.reason) == ("ask", "One.\nTwo.")


def test_silence_is_no_decision():
    assert strictest([None, None]) is None
