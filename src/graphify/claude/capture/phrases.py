"""The turns of phrase that mark a sentence, in English, Romanian, Turkish and Chinese.

They are plain text, since compiling as many patterns would take longer than the rest of the hook. A phrase is in lower
case, without accents or apostrophes. `^` starts a clause, `@` the sentence, `$` ends it, and `*` is more letters.
"""

# The user asks, in so many words, for something to be kept.
REMEMBER = """
^ remember|^ remeber|^ rember|^ remmeber|please remember|pls remember|you remember that|you to remember|also remember
just remember|and remember|should remember|worth remembering|keep in mind|bear in mind|keep this in mind
keep that in mind|dont forget that|do not forget that|dont forget :|dont forget ,|dont forget we|dont forget our
dont forget the|never forget|make a note|take note|^ note that|^ note for|note to self|note this|note it down
note down|write this down|write that down|jot this down|jot down|for future reference|for the record|^ for later
^ for next time|for future sessions|for the future|^ memorize|^ memorise|this to memory|that to memory|to your memory
in your memory|this in memory|^ add to memory|^ save to memory|^ store in memory|so you know for
^ tine minte|^ tineti minte|sa tii minte|si tine minte|rog tine minte|^ retine*|sa retii|si retine|rog retine
^ noteaza*|sa notezi|nu uita ca|nu uita :|nu uita ,|nu uiti ca|^ memoreaza|in memorie :|^ ai in vedere|^ tine cont ca
^ de retinut|pentru data viitoare|^ pentru viitor
unutma|unutmayin|aklinda olsun|aklinda bulunsun|aklinda tut*|aklinda kalsin|not al|not et|not dus|hafizana
hafizaya kaydet|^ hatirla|bunu hatirla|sunu hatirla|ilerisi icin|bir kenara yaz
记住|记一下|记下|记好|记着|牢记|别忘了|不要忘了|别忘记|记到记忆|存到记忆|记录一下 :|备忘 :
"""
# The same words, about the user's own memory, a feature, or a chore of the moment.
NOT_REMEMBER = """
do you remember|remember to|remember me|remember when|remember how|remember what|remember which|remember where
remember the time|remember the user*|remember the last|remember their|remember the selected|i remember|i dont remember
cant remember|should remember the|app should remember|it should remember
tin minte|mai tii minte|retine ultim*|retine select*
beni hatirla|hatirliyor*|*mayi unutma|*meyi unutma
记住密码|记住我 $|记住用户|记住上次|记不住|还记得|记住登录
"""
# It is meant to last.
STANDING = """
from now on|going forward|from here on|in the future|in future|as a rule|as a general rule|rule of thumb|house rule
^ new rule|^ general rule|^ rule :|^ convention :|our convention|the convention here|the convention is|team convention
our policy|the rule is|the rule here|our standard|^ whenever you|^ every time you|^ any time you|^ anytime you
^ each time you|^ before every|^ before any|^ after every|^ i prefer|^ we prefer|^ prefer|i generally prefer
i usually prefer|i always prefer|i much prefer|i strongly prefer|i really prefer|my preference|^ i like my
^ i like to keep|^ i like it when|i dont like when you|i hate when you|i hate it when you|i dont like it when you
^ default to|^ by default use|^ by default , use|in general|^ generally|all my projects|all my repos|all our projects
all our repos|every project|i always want|i never want|i dont ever want|^ dont ever|^ do not ever|every new|all new
^ next time|by convention|in any project|^ stick to
de acum|de azi inainte|pe viitor|ca regula|de regula|^ regula|conventia|^ prefer|^ eu prefer|^ preferam
de fiecare data cand faci|de fiecare data cand modifici|de fiecare data cand adaugi|de fiecare data cand scrii
de fiecare data cand termini|ori de cate ori|inainte de fiecare|inainte de orice|dupa fiecare modificare|in general
toate proiectele|^ implicit|^ data viitoare
bundan sonra|bundan boyle|su andan itibaren|^ artik hep|kural olarak|^ kural :|kuralimiz|tercih ederim|tercih ediyorum
tercih ederiz|tercih et|tercihim|genel olarak|varsayilan olarak|tum projeler*|butun projeler*|her commit*|bir dahaki
以后|今后|从现在开始|从现在起|从今往后|往后|一律|我更喜欢|我喜欢用|我偏好|我习惯|我更倾向|我倾向|我比较喜欢|我不喜欢用
所有项目|我们约定|约定是|规范是|规定是|原则上|默认用|默认使用|优先用|优先使用|前都要|前都得|前都先|后都要|下次
"""
NOT_STANDING = """
this one|that one|the first|the second|the other|the old|the previous|the last|prefer option|prefer this|prefer that
prefer it|prefer the|might|maybe|we may|well need|we will|we plan|well probably
prima|a doua|varianta|cealalta|deocamdata|*de acum doua*|de acum o|de acum cateva
bundan sonra ne|bakariz|ilkini|ikincisini|digerini
完以后|了以后|好以后|之以后|击以后|录以后|级以后|新以后|动以后|交以后|署以后|以后再|下次再|以后会|以后可能
第一个|第二个|第一种|第二种
"""
# Always and never, said as an order or of how things are done.
ALWAYS = """
^ always|^ alwasy|^ allways|^ alway|^ never|^ nver|^ nevr|please always|please never|pls always|pls never|and never
but never|but always|you should always|you should never|you must always|you must never|you to always|you to never
sure to always|sure you always|sure you never|remember to always|remember to never|we always|we never
^ intotdeauna|^ totdeauna|^ mereu|^ niciodata|*eaza intotdeauna|*eaza mereu|*este intotdeauna|*este mereu
scrie mereu|scrie intotdeauna|pune mereu|pune intotdeauna|fa mereu|fa intotdeauna|adauga mereu|adauga intotdeauna
raspunde mereu|raspunde intotdeauna|mi mereu|mi intotdeauna|ma mereu|ma intotdeauna|se face mereu|*im mereu|*am mereu
*im intotdeauna|*am intotdeauna|*em mereu|*em intotdeauna|*i niciodata|*im niciodata|*am niciodata|*em niciodata
nu face niciodata|nu da niciodata|nu pune niciodata|nu sterge niciodata|nu modifica niciodata|nu rula niciodata
nu scrie niciodata|nu lasa niciodata|nu edita niciodata|nu comite niciodata
her zaman|daima|asla|hicbir zaman|mutlaka her|^ hep
永远不要|永远别|千万不要|千万别|绝对不要|绝不要|绝对不能|始终使用|始终用|总是用|总是先|永远用|永远使用
禁止使用|禁止直接|严禁|任何时候
"""
# Always and never, said of a fault, or of what a feature has to do.
NOT_ALWAYS = """
never mind|nevermind|always on the|: always $|: never $|never used|never seen|never heard|never got|never had
never saw|never did|never worked|always get
always getting|always gets|always returns|always fails|always crashes|always shows|never get|never receive
never finished|never fires|never returns|never loads|never resolves|always see|always end up|never tested
nu am|n am|primesc|imi da|imi apare|se blocheaza|da eroare|pica|crapa|intoarce|returneaza|nu merge|nu trebuie sa fie
*iyor|*uyor|*iyorum|*uyorum|*mali|*meli|*malidir|*melidir|*madim|*medim|hata|donsun|*sin $|*sun $
永远不会|永远不成立|报错|白屏
"""
# How things are done here.
OURS = """
^ we use|^ we only use|^ we dont use|^ we do not use|^ we dont allow|^ we follow|^ we keep|^ we write|^ we name
^ we put|^ we store|^ we avoid|^ we indent|here we|project we|repo we|codebase we|team we|this project uses
this repo uses|this codebase uses|our team uses|everywhere in this|around here
^ folosim|noi folosim|aici folosim|proiect folosim|asta folosim|^ nu folosim|la noi|in echipa
bizde|kullaniyoruz|kullaniriz|kullanmiyoruz|kullanmayiz
我们用的是|我们统一|我们都用|我们只用|我们不用|项目统一|团队统一|项目里统一|统一走|统一使用
"""
NOT_OURS = """
but|so i|so can|so add|so write|so please|and i|and it|i need|we need|dar|ama|fakat|但是|帮我|eroare|hata|报错
"""
# The agent got it wrong.
REBUKE = """
^ no ,|^ no .|^ no !|^ no :|^ no -|^ no no|^ nope|^ nah|^ no we|^ no dont|^ no use|^ wrong|thats wrong|that is wrong
this is wrong|not right|not correct|incorrect|not how we|not quite|the wrong|it backwards|it wrong|youre wrong
^ actually|^ stop using|^ stop adding|^ stop putting|^ stop doing|^ stop writing|^ stop making|^ stop creating
^ stop changing|^ stop editing|^ stop committing|^ stop importing|^ stop mocking|^ stop calling|^ stop asking
^ quit|i told you|ive told you|i already told|i already said|i said|how many times|^ again ,|^ again :|you keep
why did you|why are you|why would you|you did it again|you shouldnt|you should not have|you forgot|you missed
^ you used
^ you edited|^ you put|^ you added|^ you changed|^ you wrote|^ you ran|^ you committed|^ you hardcoded|^ you just
^ correction|^ ugh|thats why your|thats not
^ nu ,|^ nu .|^ nu !|^ nu asa|gresit|ai gresit|nu e bine|nu e corect|ti am zis|ti am mai|ti am spus|iar ai|^ de fapt
^ nu mai folosi|^ nu mai pune|^ nu mai adauga|^ nu mai scrie|de cate ori|de ce ai|^ ai pus|^ ai folosit
^ hayir|yanlis|^ yine|^ gene|soyledim|soylemistim|dedim|demistim|kac kere|kac kez|oyle degil|^ aslinda|^ olmadi|*missin
不对|错了|^ 不是|^ 不 ,|说过|别再|不要再|你又|怎么又|其实|搞反了|弄反了
"""
# It has been said before, or done too often: a habit, so whatever follows is a rule.
HABIT = """
i told you|ive told you|i already told|how many times|you keep|^ stop using|^ stop adding|^ stop putting|^ stop writing
^ stop making|^ stop creating|^ stop committing|^ stop importing|^ stop mocking|^ stop asking
ti am mai|ti am zis|ti am spus|de cate ori|^ nu mai folosi|^ nu mai pune|^ nu mai adauga
daha once de|soylemistim|demistim|kac kere|kac kez
说过|别再|不要再
"""
# After a rebuke: a statement of how things are, not of this one place.
GENERAL = """
we use|we dont|we do not|we keep|we run|we deploy|we are on|were on|we only|we store|we put|we have|we call|our|prod
production|this repo|this project|this codebase|are stored|is stored|are in|are always|are all|are never|are kept
are named|are not|are supposed|live in|lives in|go in|goes in|go through|goes through|go against|go to|belong*|owns
is generated|are generated|auto generated|is only for|are only for|has to|have to|must|always|never|all|every
off limits
deprecated|read only|^ use|not the other way
folosim|tinem|punem|scriem|facem|rulam|la noi|proiect*|sunt|stau|se pun|se fac*|se scriu|se tin|mereu|intotdeauna
niciodata|toate|productie|generat*|^ foloseste
proje*|bizde|biz|bizim|*iyoruz|*uyoruz|*iriz|*ariz|*eriz|tutul*|saklan*|olur|her zaman|asla|hep|tum|butun|zorunlu
*ilir|*ulur|canlida|kullan
我们|项目|都是|都要|都放|都在|都用|统一|生成的|必须|只能|一律|线上|生产
"""
# It is about this moment, or about one place.
FOR_NOW = """
for now|this time|right now|just this|this once|today|tonight|for the moment|at the moment|for this task|for this pr
for this one|for this change|in this case|temporarily|this session|this conversation|this chat|until i|until we
deocamdata|de data asta|momentan|pentru moment|doar acum|astazi|temporar
simdilik|bu sefer*|bu kez|bu defa|su an|su anlik|bugun*|gecici
暂时|这次|这一次|先不要|先别|今天|临时|本次|目前先
"""
THIS_PLACE = """
still|the other one|the other file|this one|that one|this line|that line|this function|this test|the first
the second|the one|revert|undo
i meant|as it was|instead $|are failing|are broken|are red|are missing|fail*|down
inca|tot nu|celalalt|cealalta|celelalte|pica
hala|diger*|obur*|alttaki|ustteki|geri al
还是|那个|另一个|上面|下面|撤销
"""
QUESTION = """
^ why|^ what|^ whats|^ how come|^ how do|^ how can|^ how does|^ how should|^ where|^ which|^ who|^ should
^ do we|^ do you
^ do i|^ does|^ did|^ is it|^ is there|^ is this|^ is that|^ are we|^ are there|^ are you|^ can i|^ can we|^ would
^ when should|^ when do|^ explain|^ tell me|i wonder|wondering|not sure|whether
^ de ce|^ cum|^ unde|^ care|^ oare|^ ce|^ explica*
mi $|mu $|misin|musun|miyiz|muyuz|miyim|muyum|^ neden|^ niye|nasil|ne demek
吗|为什么|为啥|怎么办|是不是|要不要|什么意思|呢 $|该不该
"""
POLITE = """
you remember that|you please remember|you keep in mind|you make a note|you note that|poti sa retii|sa tii minte ca
"""
EVERYWHERE = """
all my projects|all my repos|all projects|all our projects|every project|any project|globally|remember everywhere
toate proiectele|orice proiect|tum projeler*|butun projeler*|her projede|所有项目|任何项目|每个项目
"""
# What a sentence opens with that is no part of the rule.
OPENERS = """
no|nope|nah|wrong|actually|ok|okay|also|and|btw|by the way|oh|please|pls|hey|ugh|again|thats wrong|thats not right
that is wrong|youve got it backwards|correction|i told you already|i told you|i already told you|can you|could you
remember that|remember this|remember|remeber|keep in mind that|keep in mind|bear in mind that|for future sessions that
dont forget that|dont forget|make a note that|make a note|note that|note for later|note to self|note this
for the record
for future reference|save this to memory|from now on|going forward|as a rule|new rule
nu|gresit|de fapt|apropo|te rog|tine minte ca|tine minte|retine ca|retine|noteaza ca|noteaza|nu uita ca|nu uita
pentru data viitoare ca|de acum inainte|de acum incolo|pe viitor|ca regula
hayir|yanlis|aslinda|bu arada|lutfen|unutma|sunu not al|not al|aklinda olsun|bundan sonra|bundan boyle
sana daha once de soyledim
不对|你搞错了|错了|另外|请记住|记住|帮我记一下|记一下|别忘了|说过多少次了|以后|今后|从现在开始
"""
# These are openers only before a comma or the like: `no emoji` and `nu folosi` are the rule itself.
OPENERS_ALONE = "no|nope|nah|wrong|again|correction|nu|gresit|hayir|yanlis|错了|不对"
# The sentence leans on the one before it.
REFERS_BACK = """
@ that|@ thats|@ it|@ its|@ they|@ those|remember this $|remember that $|remember it $|do that|do this|do it
this in mind $|that in mind $|this down $|that down $|note of that $|note of this $|note of it $|asta $
@ bunu|@ 那|@ 请记住这
"""
