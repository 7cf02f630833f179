"""Tell how a whole text speaks: of a change, of this once, or of what others think."""

import re
from enum import Enum
from functools import lru_cache

from graphify.memory.reversals import phrasing
from graphify.memory.reversals.sides import statements_in
from graphify.support.words import fold


class Tone(Enum):
    """Each with the words that show it."""

    RECANTS = (
        rf"{phrasing.RECANTING.pattern}|\b(?:other way a?round|had it backwards|told you wrong|you win|nvm|take back"
        r"|i know (?:what )?i (?:said|asked|told)|remember how i|lifting|disregard|new (?:policy|rule|process)|(?:drop"
        r"|scrap|remove|ignore|forget) (?:the|that|my) (?:\S+ ){0,3}(?:rule|requirement|instruction)"
        r"|rule\b.{0,30}(?:ignore|apply))"
    )
    ENDS = (
        r"\b(?:no longer|any ?more|any longer|no more|no need|stop|quit|(?:done|finished) with|gave up|dropp\w+"
        r"|ditch\w+|can drop|cancell?ed|killed|gone|dead|retired|deprecated|decommissioned|archived|disbanded|ended"
        r"|is over|is out|removed|deleted|mistake|away from|switched off|enough|unmaintained|does not exist|can go"
        r"|fair game|went away|scrap|is killing|its course)\b"
    )
    REPLACES = (
        r"\b(?:inste?a?d|rather than|in place of|switch\w+|mov(?:ed|ing)|migrat(?:ed|ing)|replac\w+|swapp\w+|back to"
        r"|bump\w*|lower(?:ed)?|raised?|upgraded|changed|we went|re(?:defined|negotiated|branded)|too strict)\b|, not "
        r"|->"
    )
    NOW = r"(?<=\w )(?<!for )(?<!right )(?<!from )now\b|\b(?:these days|nowadays|again|as of|actually)\b"
    LASTS = (
        r"\b(?:from (?:now|here|today)|(?:going|moving) forward|in (?:the )?future|for good|by default|the default"
        r"|(?:the|our|company) standard|keep it that way|everywhere|for everything|across the board|for (?:all"
        r"|every))\b"
    )
    DECIDES = (
        r"\b(?:decided|voted|agreed|settled on|the outcome|approved|new guideline|(?:legal|management|marketing"
        r"|product|finance|security|privacy)(?: \w+)? (?:says|wants|came back))\b"
    )
    OURS = r"\b(?:we|our)\b"
    ONCE = (
        r"\b(?:(?<!as of )this (?:one|once|time|file|function|pr|commit|report|install|migration|test|script|\w+day"
        r"|week)|were passing|i did it|that one|just (?:for|the one|this)|for now|for a sec|(?<!from )(?<!of )today"
        r"|tonight|for the rest of|(?:an|the|one|only) exception|except|hotfix|emergency|a quick|throwaway|experiment"
        r"|anyway\W*$|(?:re(?:start|create|view)|start|shut|ship|push|merge|commit|remove|fix) (?:it|them))\b"
    )
    DOUBTS = (
        r"\b(?:would|might|maybe|probably|almost|apparently|evaluating|tried|roadmap|next (?:quarter|year)"
        r"|yet(?! another)|once we|if we|(?:thinks|reckons|says) we should|wants us to|i read|in most|people"
        r"|everyone (?:is|moved)|their side|(?:old|other|last|personal) (?:job|team|company|project)s?|blog post"
        r"|by mistake|wrong\W*$|no way|who did|why|(?!the|our)\w+ team (?:\w+ ){0,2}(?:switch|mov|squash|use)\w*"
        r"|not (?:true|say|changed|forget)|nobody said)\b"
    )
    ADDS = r"\b(?:also|as well|in addition|alongside|either|same goes|still|reminder|existing|too(?! \w))\b"


OUTRIGHT = frozenset((Tone.RECANTS, Tone.ENDS, Tone.REPLACES, Tone.DECIDES, Tone.LASTS))
OF_CHANGE = OUTRIGHT | {Tone.NOW}


@lru_cache(maxsize=256)
def tones_of(text: str) -> frozenset[Tone]:
    """Return the tones of a text. Its questions have none."""
    said = " ".join(statements_in(phrasing.spelled_out(fold(text))))
    return frozenset(tone for tone in Tone if re.search(tone.value, said))
