"""The turns of phrase that show where a thought starts and ends. `phrases` explains how they are written."""

# What a sentence opens with that is no part of the rule.
OPENERS = """
actually|ok|okay|also|and|but|so|btw|by the way|oh|please|pls|hey|ugh|thats wrong|thats not right|that is wrong|fyi|hmm
youve got it backwards|i told you already|i told you before|i told you|i already told you|can you|could you|anyway
anyways|just so you know|remember that|remember these|remember this|remember|keep in mind that|keep in mind
bear in mind that|bear in mind|keep that in mind|keep this in mind|for future sessions that|for future sessions
dont forget that|dont forget|heads up|make a note that|make a note of that|make a note of this|make a note of it
make a note|note that|note for later|note to self|note this down|note that down|note this|for the record
for future reference|for the future|for next time|save this to memory|save that to memory|add to memory
add to your memory|add this to memory|commit this to memory|write this down|write that down|jot this down|file this away
mental note|memorize that|memorize this|i want you to remember|from now on|form now on|going forward|moving forward
from here on out|from here on|in the future|in future|as a rule|as a general rule|new rule|one more thing|another thing
while youre at it|while im at it|on another note|yeah|yep|lol|scratch that|scrap that|strike that|change of plan
change of plans|on second thought|on second thoughts|i take that back|wait no|no wait|de fapt|apropo|te rog
tine minte ca|tine minte|retine ca|retine|noteaza ca|noteaza|nu uita ca|nu uita|memoreaza asta|pentru data viitoare ca
de acum inainte|de acum incolo|pe viitor|ca regula generala|ca regula|m am razgandit|apoi|aslinda|bu arada|lutfen|unutma
sunu not al|not al|aklinda olsun|aklinda bulunsun|bundan sonra|bundan boyle|ayrica|sana daha once de soyledim
sunu hafizana kaydet|fikrimi degistirdim|bunu unutma|record that|store the fact that|so i dont have to repeat it
remember for next time|remember going forward|before we continue|before we go on|before we start|before i forget
quick thing|note for next time|note for the future|remember for later|just a heads up|just fyi|and speaking of which
speaking of which|this is why|thats why|which is why
你搞错了|另外|请记住|记住|帮我记一下|记一下|别忘了|说过多少次了|以后|今后|从现在开始|顺便说下|请牢记|帮我记着
"""
# These are openers only before a comma or the like: `no emoji` and `nu folosi` are the rule itself.
OPENERS_ALONE = """
no|nope|nah|wrong|again|correction|yes|wait|right|well|sorry|thanks|thx|ty|nice|great|cool|good|perfect|looks good|lgtm
that worked|that works|works|unrelated|separately|side note|important|note|rule|reminder|update|ps|one thing|for later
general rule|house rule|standing rule|changed my mind|i was wrong|new plan|nevermind|never mind|dude|no no|not quite|jk
save that|save this|remember it|nu|gresit|hayir|yanlis|dont forget this one|dont forget this|remember this one|first
second|secondly|third|lastly|finally|last thing|second thing|two things|quick note|quick thing|for context
i changed my mind|ive changed my mind|i take it back
错了|不对|备忘
"""
# What is left of `I told you ...`, and how a rule would say it.
DIRECT = {
    "not to ": "Do not ",
    "to not ": "Do not ",
    "to never ": "Never ",
    "to always ": "Always ",
    "to use ": "Use ",
    "to stop ": "Stop ",
}
# With nothing but these and small words, as in `never do that again`, a sentence names nothing to keep.
EMPTY = """
always never ever dont again no not please pls like way anymore stop doing every time general generally thing things
stuff rule rules convention conventions ground house standing new couple two three several list following notes remember
keep mind repo project codebase future forward going sessions session next reference one ones points reminders
preferences prefs quick small working follow want heres thats fine ok okay forget said told ignore earlier seriously
mean make sure mistake happen let need know work important save memory note later good bad instead use prefer else
"""
SEVERAL = "these|rules|things|conventions|few|couple|some|notes|preferences|reminders|reguli|kurallar|几"
RULES = "rules|conventions|preferences|prefs|house style|guidelines|reguli|kurallar*|规范|规则"
# Another matter begins.
NEW_TOPIC = """
@ also|@ and also|@ oh and|@ oh also|@ oh ,|@ btw|@ oh btw|@ and btw|@ ok also|@ by the way|@ anyway*|@ unrelated|@ ps
@ separately|@ one more thing|@ another thing|@ side note|@ on another note|@ meanwhile|@ while youre|@ while im|@ other
@ second*|@ next ,|@ next up|@ ok so|@ ok now|@ now|@ and now|@ back to|btw $|@ apropo|@ in alta ordine|@ bu arada
@ ayrica|@ speaking of|@ and speaking of|@ and while|@ new topic|@ different thing|@ next :
@ 另外|@ 顺便|@ 对了|@ 还有
"""
# It limits or explains what went before.
QUALIFIES = """
@ but|@ except|@ exception*|@ the exception*|@ the only|@ the one exception|@ one exception|@ only|@ unless|@ otherwise
@ because|@ cause|@ cuz|@ bc|@ since|@ as long as|@ provided|@ apart from|@ other than|@ even|@ especially|@ including
@ not|@ just for|@ just on|@ just in|@ just the|@ same|@ applies|@ goes for|@ reason|@ the reason|@ which|@ or|@ e . g
@ eg|@ i . e|@ for example|@ example|@ like|@ if|@ when|@ and only|@ no exceptions|@ so|though $|tho $|though ,|tho ,
is the exception|are the exception|is an exception|exempt|excepted|is fine|are fine|is ok|are ok|is okay|are okay|@ doar
@ dar|@ numai|@ cu exceptia|@ exceptie|@ altfel|@ pentru ca|@ daca|@ in afara de|@ deci|@ ama|@ sadece|@ ancak|@ yalniz*
@ cunku|@ yoksa|haric|disinda|@ under|@ max|@ at most|@ at least|@ no more than|@ ideally|@ preferably|@ without|@ with
@ up to|@ i mean|@ meaning|@ mainly|@ mostly|@ for|@ in|@ on|@ outside|@ elsewhere|doesnt apply|dont count|doesnt count
@ 但|@ 不过|@ 除|@ 只|@ 仅|@ 因为|@ 否则|@ 不然|@ 如果|@ 所以|除外|例外
"""
# A rule that opens so needs what went before.
FOLLOWS_ON = """
@ same|@ likewise|@ ditto|@ otherwise|@ except|@ the rest|@ the others|@ never on|@ never in|@ never for|@ never with
@ never from|@ never to|@ always on|@ always in|@ always with|@ always from|the other way $|the opposite
"""
# Wherever it stands, it makes a sentence a condition, and no report.
CONDITIONAL = "if|when|whenever|unless|only|except|otherwise|allowed|can skip|can stay|can use"
# It names where a rule holds, and so also where the next one does.
SCOPE = """
@ on|@ in|@ for|@ when|@ whenever|@ if|@ before|@ after|@ inside|@ under|@ with|@ during|@ while|@ about|@ re|@ to
@ any time|@ anytime|@ every time|@ each time|@ once|@ regarding|@ cand|@ daca|@ pe|@ inainte
@ 如果|@ 在|@ 每次
"""
WHOLE_PROJECT = "this repo|this project|this codebase|in general|all my projects|here"
# With `for now`, it limits the rule before it, and is no exception to that.
NARROWS = "@ just|@ only|@ but just|@ but only|@ thats|@ this is|@ i mean|@ for now $|@ for now at least|doar|sadece|只"
# It points at the work in hand, and not at the rule.
IN_HAND = "@ this|@ these|@ that one|@ there are|@ theres|of these|of those|still|right now"
# It brings in an example, and no log.
EXAMPLE = """
like this|like so|example|e . g|eg|format|template|pattern|command|steps|order|this way|as follows|use|run|snippet
header|asa|astfel|soyle
例如|比如|如下|这样
"""
# A reference that the words of English cannot show.
POINTS_BACK = """
@ alea|@ acolo|acolo $|asta $|aia $|l niciodata|o niciodata|le niciodata|nu l|nu le|nu o|@ asa sa|fisierul ala
acel fisier|bunu|onu|ona|buna|onlari|onlara|oraya|orada|orayi|o dosya*|o klasor*|hep boyle
它|那个|那里|那边|这么|这样|这点|这一点|这类|该文件|该目录|@ 那
"""
CONJUNCTIONS = """
- and but or so because since unless if when before after until while without then always never dont as once
"""
ADVERBS = """
always never ever dont please pls just hand manually directly blindly force try stop also actually really should must
need needs want sure make remember auto double re go ahead longer
"""
# Something to do now.
ASKS = """
@ can you|@ could you|@ can we|@ would you|@ will you|@ lets|@ let me|@ go ahead|@ now|@ then|@ next|@ i need
@ we need a|@ i want a|@ i want you to add|@ need a|@ need you|@ need to|@ help|@ carry on|@ keep going|@ continue
@ proceed|@ back to|@ go on|@ go fix|@ go back|@ get back|@ start|@ todays|@ today|@ for now|@ first|@ time to
@ try again|@ after that|@ retry|@ after fixing|@ once thats|@ when youre done|@ when done|@ with that|@ on to|@ onto
@ moving on|@ your task|@ task|@ todo|@ poti|@ hai|@ acum|misin|musun|@ simdi|haber ver
帮我|一下|加一个|加个|写个|写一个|再做|再放|写完|现在把|@ 把|改成|跑下
"""
CHORES = """
fix add implement refactor rename investigate look finish redo revert undo rerun show remove delete move update write
create replace convert migrate swap switch change make run commit push open check try bump port take rip clean split
merge rebase deploy ship build debug find figure see read review explain tell give list summarize draft generate
regenerate install reinstall upgrade set wire hook pull extract rewrite get do put drop test apply restore resume tidy
grep search kill restart adauga repara fa scrie muta sterge ruleaza refa actualizeaza pune schimba verifica creeaza
corecteaza continua
"""
LAST_CHORES = (
    "ekle $|duzelt $|guncelle $|calistir $|gec $|tasi $|sil $|olustur $|bak $|bul $|lazim $|geri al $|devam et $"
)
# These verbs say how to work, and set no task.
MANNERS = """
use keep prefer ask avoid dont never always only stick treat leave import wrap name call pass raise return stop follow
assume default let mock pin squash tag prefix log store skip quit except unless otherwise remember forget ignore
"""
# Without a doubt about the work in hand, even in a rule's own sentence.
THIS_WORK = """
@ now|@ can you|@ could you|@ go ahead|@ lets|@ carry on|@ continue|@ try again|@ redo|@ revert|@ undo|@ rerun|@ go fix
@ fix it|@ fix that|@ fix this|@ fix those|@ fix these|@ fix them|@ fix $|@ fix pls|@ for now|@ start with|@ start by
@ take it out|@ take that out|@ rip|@ remove it|@ remove that|@ remove those|@ remove them|@ change it|@ change that
@ swap it|@ switch it|@ move it|@ put it back|@ refa|@ corecteaza|@ duzelt|@ start there|@ do that for|@ do that now
@ do it now
@ 改一下|@ 帮我|@ 现在把
"""
DEFINITE = "the this that these those it them my our your whats what everything"
# An order that holds at other times too.
EACH_TIME = "instead|if|unless|when|whenever|before|every|any|each|always|never|first $|afterwards|in loc|yerine"
BUILDS = """
@ add|@ build|@ implement|@ create|@ write|@ make|@ generate|@ draft|@ i need|@ we need|@ need a|@ i want a|@ set up
@ design|@ lets add|@ lets build|@ now add|@ now write|@ now build|@ refactor|@ rewrite|@ change the|@ update the
@ extend|@ spec|should|@ requirements|@ adauga|@ scrie|@ implementeaza|ekle $
加一个|加个|写个|实现
"""
ONE_JOB = "@ add a|@ add an|@ write a|@ create a|@ build|@ implement|@ make the|@ make it|@ make a|@ fix|@ translate"
BUILDS_THAT = "@ build that|@ build it|@ build this|@ implement that|@ implement it|@ implement in"
SCREEN = "button|modal|page|form|sidebar|screen|dialog|dropdown|spinner|endpoint|function|user|users"
# A rule about these is about how to work, and no demand on the feature in hand.
PRACTICE = """
commit*|push*|merg*|rebas*|squash*|branch*|pr|prs|lint*|test|tests|testing|import*|migration*|deploy*|release*
docstring*|type hints|dependenc*|deps|changelog|comments|ask|repo|codebase|project|here|npm|pnpm|yarn|pip|uv|git|ruff
mypy|prettier|secrets|env|edit|touch|by hand|prod|production|code|indent*|tabs|anywhere|we|ever|generated|todos|naming
mock*|functions|proiect*|proje*|semicolons|quotes|exports|emoji*|logging|types|enums|spaces|docs|reviews|summaries
classes|hooks|css|timestamps|utc|coverage
一律|提交
"""
# It says how the work is going.
PASSING = """
is failing|are failing|fails|failing|is broken|are broken|is red|is down|still|crashes|crashing|500s|500ing|throws
throwing|doesnt work|not working|isnt working|is off|is wrong|looks|seems|i get|im getting|getting a|i see|this morning
today|right now|i just|we just|just got|just did|worked|went fine|went through|works now|passes|passing|is green
are green|is done|is fixed|merged|that fixed|that worked|next up|bug|is missing|is blank|is slow|is next|misaligned
overlaps|returns|shows|heres|here is|attached|im back|im off|i have to|brb|nu merge|pica|calismiyor
报错|没问题
"""
CHATTER = """
@ thanks|@ thank you|@ thx|@ ty|@ cheers|@ nice|@ great|@ cool|@ good|@ perfect|@ lgtm|@ looks good|@ love|@ awesome
@ sorry|@ got it|@ makes sense|@ that worked|@ that works|@ works|@ much better|@ morning|@ hi|@ wtf|@ come on
@ seriously|@ mersi|@ multumesc|@ tesekkur*|@ sagol
@ 谢谢|@ 好的
"""
COMPLAINT = """
@ you|@ youve|@ youre|@ why|@ who|@ how many times|@ thats not|@ this is the|@ i told|@ ive told|@ i said|@ i asked
@ i didnt|third time|second time|again $|@ didnt i|@ ugh|@ ai|@ iar|@ yine
@ 你|@ 怎么又|@ 谁让你
"""
# Someone else's view, or a thought that is only tried out.
NOT_MEANT = """
says|say that|say to|say you|say we|say always|say never|thinks|claims|insists|suggests|suggested|recommends|argues
wants|according to|he said|she said|they said|said we|said to always|said to never|said always|said never|told me
told us|i read|i heard|some people|people say|old job|last job|old team|last company|previous team|old company
other team*|another team|their team|used to|what if|suppose|imagine|hypothetical*|in theory|if we ever|if we were
if we had|if we switched|if we moved|if i said|if i told|lets say|say i|pretend|thinking about|thinking of|considering
tempted|maybe|perhaps|might want|we might|we could|ideally|someday|some day|one day|eventually|would be nice|i wish
not decided|havent decided|undecided|not sure|dunno|idk|i disagree|dont agree|not convinced|dont buy|zice ca|spune ca
poate ca|daca am|diyor|belki
据说|他说|她说|假如|假设|也许
"""
# Said after a rule, these leave it open.
DOUBTS = "i disagree|dont agree|not convinced|decided yet|havent decided|just a thought|thoughts ?|not sure about that"
# The user's own word after all.
MEANT = (
    "i agree|and i agree|hes right|shes right|theyre right|so from now on|so going forward|i said|i say|says otherwise"
)
# An order with one of these is for the whole project.
ALL_OVER = "in this repo|in this project|in this codebase|for this repo|for this project|directly|by hand|by default"
# These open a rule in the middle of a sentence.
OPENS_RULE = """
@ from now on|@ going forward|@ moving forward|@ in future|@ in the future|@ remember|@ keep in mind|@ for future
@ for the future|@ for the record|@ note that|@ make a note|@ as a rule|@ new rule|@ next time|@ we|@ weve|@ were
@ i prefer|@ stop|@ fyi|@ in general|@ dont ever|@ forget|@ de acum|@ pe viitor|@ tine minte|@ bundan sonra
@ 以后|@ 记住
"""
