"""The turns of phrase for a change of mind and for a rule with an end. `phrases` explains how they are written."""

# An earlier rule is withdrawn, and named.
RETRACT = """
forget what i said|forget what i told you|forget everything i said|forget that i said|forget i said|forget i ever
ignore what i said|ignore what i told you|disregard what i|scratch what i|scrap what i|nevermind what i
never mind what i|take back what i|forget my|ignore my earlier|ignore my previous|disregard my earlier
disregard my previous|uita ce am zis|uita ce ti am|uita ce am spus|ignora ce am|ignora ce ti am|retrag ce am
dedigimi unut|dediklerimi unut|soyledigimi unut|soylediklerimi unut|dedigimi bosver|forget about always
forget about never|forget the always|forget the never|forget the whole|forget the no|drop the no|scrap the no
forget that rule|forget the rule
忘掉我|忘了我之前|忘记我之前|当我没说|我收回
"""
# The same in two pieces: `drop` the squash `rule`.
WITHDRAWS = """
^ forget|^ ignore|^ disregard|^ drop|^ scrap|^ scratch|^ cancel|^ ditch|^ kill|^ retire|^ nevermind|^ never mind
can forget|can ignore|can drop|actually forget|actually ignore|actually drop|actually scrap|actually scratch|lets drop
were dropping|im dropping|no longer appl*|doesnt apply|does not apply|is dead|is gone|is off|is obsolete|is outdated
is lifted|is dropped|^ lifting|im lifting|were lifting|is void|is cancel*|is over|^ uita|^ ignora|^ renunta la
^ anuleaza|nu mai e valabil*|unut|iptal|gecerli degil|take back|taking back|get rid of the|remove the rule
delete the rule|i give up on|giving up on|withdrawing|^ relaxing|ignore it $
作废|取消|忘掉|不算了|不用管
"""
A_RULE = """
rule|policy|convention|preference|restriction|ban|freeze|thing about|thing i said|i said about|i told you about|my note
my instruction*|regula|kural*|requirement|earlier instruction*|previous instruction*|guideline*
规则|规定|那条|之前说的
"""
# Rules of a program, and things of this conversation, are not the user's rules.
NOT_A_RULE = """
eslint|lint rule|css|firewall|iptables|nginx|rewrite rule|ruff rule|validation rule|retry policy|iam|cors|last message
previous message|earlier message|last prompt|previous prompt|the bug|the error|typo|question|ticket|the spec
"""
# Beside a change or a retraction, it shows that the work in hand is meant, and no rule.
ONLY_THIS_WORK = """
were passing|was passing|wasnt broken|werent broken|false alarm|i misread|i did it|i already did|^ ship it
shut it down|restart it|recreate it
"""
# An earlier rule is recalled, and then said to be over.
RECALLS = "i said|i told you|i asked you to|we said|we agreed|that rule|the rule|my rule|rule ?"
IS_OVER = """
no longer true|no longer the case|no longer appl*|no longer holds|not true anymore|not the case anymore|^ not anymore
^ not any more|thats outdated|thats obsolete|doesnt apply|^ forget that $|^ ignore that $|^ scratch that $|^ drop that
^ forget it|^ scrap that $|^ disregard that|^ forget about that|^ drop it $|^ scrap it $
"""
# Told to change one of these, the agent is also told the new rule.
CONVENTION = (
    "line length|line width|line limit|char limit|columns wide|indent*|coverage threshold|default branch|base branch"
)
UNITS = "columns|cols|chars|characters|spaces"
# What was just said does not hold. What follows takes its place.
TAKES_BACK = """
^ scratch that|^ scrap that|^ strike that|^ forget that $|^ forget that ,|^ forget it|^ ignore that $|^ ignore that ,
^ disregard that|^ nevermind|^ never mind|actually no $|actually no ,|actually , no ,|actually , no $|actually nah
actually nevermind|actually never mind|actually scratch that|actually forget that|actually forget it|wait no|no wait
wait , no|actually ignore that|actually dont $|actually dont ,|^ jk|just kidding|on second thought*|i take that back
take it back|forget i said that|^ or not $|hmm no|hm no|^ ba nu|de fapt nu ,|^ glumesc|^ lasa ,|vazgectim|^ bosver
算了
"""
CHANGED_MIND = """
changed my mind|change of plan*|change of heart|change of policy|^ scratch that|^ scrap that|^ strike that|i was wrong
on second thought*|i take that back|actually scratch that|^ update :|^ rule change|^ policy change|^ correction :
i know i said|i know i told you|contrary to what i|despite what i|^ new plan|m am razgandit|fikrimi degistirdim
fikir degistirdim|my earlier call|my earlier decision|reversing my|reverting my|^ turns out|i take it back|^ update on
^ small change|^ slight change|^ new decision|after thinking|^ new direction|^ new approach
改主意
"""
# The team has changed its ways: `we` and, close behind, one of these.
SWITCHED = """
replacing extended increased reduced shortened switched moved migrated dropped ditched stopped replaced swapped retired
abandoned adopted standardized standardised renamed went gone switching moving dropping ditching changed bumped upgraded
raised lowered reverted killed back off
"""
SWITCHED_ELSEWISE = """
we got rid of|weve got rid of|were done with|we gave up on|^ switched to|^ switched from|^ switched back|^ moved to
^ migrated to|^ moved from|^ moved off|we now|we no longer|^ go back to using|^ back to using|^ lets go back to using
am trecut la|am trecut pe|am trecut de la|am renuntat la|am migrat|am revenit la|nu mai folosim|acum folosim
nu mai facem|nu mai e nevoie sa|gectik|biraktik|vazgectik|geri donduk|turns out we can use|turns out you can use
is the new default|is the new standard|team decided to|team voted to|^ new default|the new default|^ new convention
^ new standard|were back on|were back to|got replaced by|was replaced by|is replaced by|been replaced by
got replaced with|that rule :|change to the rule|changing the rule|updating the rule|has replaced|phasing out
^ go back to answering|^ go back to writing|^ bumped to|relaxing the
我们改用|我们换成|我们已经换|我们已经改|已经迁移到|我们迁移到|现在改用|现在都用|现在用的是|不再用|不再使用|不用再|改回用
不需要再|不必再
"""
# After `we moved` or `we're back`: where people or the work in hand are, and not how things are done.
WHEREABOUTS = "to the other|to the next|to another|feature branch|lunch|holiday|vacation|tomorrow"
# With one of these, an order after a change says how things are done now, whatever its object.
SETS_A_WAY = """
limit|threshold|line length|default|standard|instead|insted|rather than|, not|going forward|that way|the rule|when you
bar to|now on|@ just|@ bump|@ put them|@ leave it
"""
# Work that a change leaves to do.
FOLLOW_UPS = """
@ add|@ fix|@ start|@ port|@ update|@ redo|@ wire|@ migrate|@ convert|@ clean|@ rip|@ remove|@ delete|@ refresh|@ check
@ regenerate|@ rerun|@ need|@ help|@ draft|@ proceed
"""
# Something went wrong, and nobody chose it.
FAULT = """
stopped getting|stopped seeing|stopped receiving|broke*|fail*|error*|crash*|by accident|accidentally|by mistake|since we
after we|when we|before we|doesnt work|dont work|not working|back on track|back to square|back to the same|undefined
null|nan
"""
ANY_MORE = "anymore|any more|no longer|any longer|artik"
# With `any more`, an order or a custom, and no fault.
NO_MORE = """
^ dont|^ do not|^ no|^ stop|^ never|we dont|we do not|were not|we arent|we are not|you dont|you do not|you no longer
i dont want|i dont care|i dont need|i no longer want|i dont use|no need|dont bother|required|needed|necessary|allowed
banned|off limits|frozen|mandatory|supported|a thing|used|forbidden|dont need|doesnt need|dont have to|need to|have to
actually dont|generated|read only|*iyoruz|*uyoruz|*ma $|*me $|kullan|gerek yok|serbest|yasak|not using|not doing
not needed|not a rule|dont want|longer ok|longer okay|longer fine|longer welcome|longer acceptable|not ok|arent manual
isnt manual|releases arent|deploys arent|prs arent|commits arent|i dont mind|*abilirsin|*ebilirsin|no longer need
"""
# With `again` or `now`, something that was forbidden is no longer.
ALLOWED = """
is fine|are fine|is ok|are ok|is okay|are okay|allowed|its fine to|its ok to|its okay to|fine to use|ok to use
you can use|you may use|feel free to|fair game|are welcome|im fine with|im ok with|e voie|poti folosi|you can touch
you can edit|you can modify|you can skip|you can push to|you can commit to|we can use|youre free to|im okay with
im happy with|poti face
可以用|现在可以
"""
BACK_ON = """
is back on $|are back on $|is back on ,|are back on ,|is back in $|are back in $|fine after all|ok after all
is the new max*|is the new min*|is the new limit
"""
NOW = """
now $|now ,|now (|now -|now ;|now not|now instead|now btw|now so|now since|now because|now and|now but|is now|are now
now go*|now live*|now use*|now run*|now need*|now require*|now target*|now happen*|these days|nowadays|as of|now expire*
now start*|now listens|now get|now has to|now have to|now must
"""
NEW_VALUE = """
moved to|changed to|changed from|went up to|went down to|bumped to|raised to|lowered to|switched to|renamed to
is back to|are back to|goes back to|go back to|^ bumping|^ raising|^ lowering|^ relaxing|^ tightening|moved from
has moved|have moved|i increased|i raised|i lowered|to port
"""
# With `now` or a new value, what a rule is about. `The list is sorted now` only reports on the work.
SETTING = """
we|were on|were using|our|i use|im on|im using|i want|i prefer|use|uses|default|branch*|prs|pull requests|commits
deploys|releases|reviews|approval*|commit messages|line length|line width|limit|max|maximum|min|minimum|threshold
timeout|port|columns|cols|chars|indent*|spaces|tabs|quotes|version|python|node|java|go in|go to|go through|go against
go under|go out|goes in|goes to|goes through|live in|lives in|lives at|live under|owns|owned by|required|optional
mandatory|banned|deprecated|manager|formatter|linter|runner|standard|convention|policy|rule|instead of|, not|now not
staging|prod|target|url|changed|coverage|base|ci runs|in future|were keeping|were sticking|were staying|were going
deploy|release|ttl|expir*|lifetime|retries|log level|channel|nightly|can be up to|schedule*|flags|keys|config|responses
timezone
"""
# Without one of these, a statement is about a kind of thing, as `sessions expire after an hour now` is.
IN_SIGHT = """
@ the|@ it|@ its|@ this|@ that|@ thats|@ these|@ there|@ theres|@ they|@ my|@ i|@ im|@ you|@ youre|@ now|@ everything
@ all|@ nothing|@ both|@ tests are|@ ci is|@ ci|is fine|is good|is clean|is installed|is open|is set|is merged
is deployed|is live|is on now|is off now|is there|is gone|are gone|is back|is free|is visible|is available|is enabled
is disabled
"""
HOW_THINGS_GO = "can be|can use|run on|runs on|run at|runs at|expire*|starts on|listens|happen on|need|needs|require*"
DAYS = "monday*|tuesday*|wednesday*|thursday*|friday*|hourly|daily|nightly|weekly|standup"
# With `you can` or `no need to`, it is leave for good.
ANY_TIME = "again|without|yourself|on your own|straight|directly|main|before|after|every|whenever"
GOES_BACK = "@ go back to|@ lets go back to|@ switch back to|"
TO_A_VALUE = "instead of|, not|to 1*|to 2*|to 4|to 7*|to 8*|to 9*"
AS_OF = "^ from now|form now on|from no on|from here on*|as of now|as of today|effective immediately|for new code"
# Not the way things are, but how the work in hand is going.
STATUS = """
work|works|working|worked|pass|passes|passing|fail*|green|red|broke*|fixed|done $|done ,|done now|now done|ready|better
worse|faster|slower|slow|blank|empty|look*|seem*|error*|crash*|shows|showing|getting|i get|we get|i see|stuck|hangs
hanging|is down|is up|are up|back up|running|loads|loading|compiles|builds|throws|returns|missing|wrong|weird|off by|try
should be|500s|timing out|we can|we need|were good|we are good|we have|for now|right now|by now|just now|the page
the button|the modal|the header|still|wont|cant
"""
# A rule for a while, in English alone: `memory/expiry.py` reads no other, and the rule would last.
FOR_A_WHILE = """
this week|this sprint|this month|this quarter|next week|rest of the week|rest of the sprint|rest of the month
for the next|during the freeze|for a week|for two weeks|for 2 weeks|for a month|through friday|thru friday
for three weeks|for 3 weeks
"""
# After `until`: a day, or something that is days away. `Until the tests pass` is this conversation's.
ENDS = """
release|released|launch|ship*|freeze|audit|migration|demo|cutover|upgrade|rollout|notice|end of|next|monday|tuesday
wednesday|thursday|friday|saturday|sunday|mon|fri|jan*|feb*|march|april|may|june|july|aug*|sep*|oct*|nov*|dec|december
q1|q2|q3|q4|is back|gets back|lands|is out|say otherwise|v1|v2|v3|v4|20*|the 1*|the 2*|the 3*|sprint|holidays|merged
"""
# With an end, news and no order.
ONLY_REPORTS = """
@ i|@ im|@ ive|we need to finish|we only have|@ we need|@ we have|@ we had|no idea|no time|dont know|dont have|been|was
failing
"""
# With an end, an order that holds all that time.
HOLDS_MEANWHILE = """
dont|do not|no|never|always|only|avoid|use|all|every|frozen|off limits|hold off|skip|keep|stay|leave|must|nothing|nobody
go to|go through|go against|target|send
"""
