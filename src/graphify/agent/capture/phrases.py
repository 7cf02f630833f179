"""The turns of phrase that mark a sentence, in English, Romanian, Turkish and Chinese.

They are plain text, since compiling as many patterns would take longer than the rest of the hook. A phrase is in lower
case, without accents or apostrophes. `^` starts a clause, `@` the sentence, `$` ends it, and `*` is more letters.
"""

# Beside the tables below, these make a prompt worth a closer look: a rule in mid-sentence, or a change of mind.
CUES = """
always|never|remember|now $|now ,|now (|now -|now ;|is now|are now|now not|now instead|now so|now since|now because
now and|now but|now go*|now live*|now use*|now run*|now need*|now require*|now target*|now btw|now on|from now|fine now
ok now|okay now|allowed|fine again|ok again|okay again|fine to|ok to|you can|anymore|any more|longer|stop|forget|ignore
disregard|scratch|scrap|strike|mind|rule|rules|conventions|preferences|prefs|guidelines|policy|restriction|ban|freeze
nevermind|we|weve|were|team|switched|moved|migrated|back|after all|these days|nowadays|as of|until|till|til|week|weeks
sprint|month|quarter|change of|second thought*|i was wrong|i know i|i said|update :|effective|for new code|uita|ignora
retrag|razgandit|trecut|renuntat|migrat|revenit|nu mai|acum|regul*|artik|unut|gectik|biraktik|vazgec*|donduk|degistirdim
kural*|kadar|this repo|this project|this codebase|directly|by hand|everywhere|anywhere|off limits|every time|by default
is out|is in|is gone|fair game|changed|bumped|raised|lowered|went up|went down|turns out|replaces|renamed|ever|take back
i told you|instead of|, not|new default|new convention|new standard|my earlier|prefer|replaced|requirement|take it back
update on|small change|slight change|new decision|after thinking|bumping|raising|lowering|relaxing|tightening
line length|line width|line limit|char limit|threshold|now expire*|now start*|now listens|now get|now has|now have
now must|increased|phasing|is the new|new direction|new approach|too strict|okay with|free to|no need|poti
忘|收回|没说|作废|取消|改用|换成|迁移|现在|不再|不用再|改回|改主意|之前|规则|规范|不需要|不必
"""
# Words of change. Whether what has changed was a rule, only the stored rules can tell.
OF_CHANGE = """
no longer|anymore|any more|any longer|no more|no need|instead|insted|rather than|in place of|, not|now $|now ,|now (
now -|now ;|is now|are now|now not|now so|now since|now because|now and|now but|now that|now go*|now live*|now use*
now run*|now need*|now require*|now target*|now prefer|now expire*|now start*|now on|now btw|these days|nowadays|again
after all|as of|from today|from here|going forward|for good|across the board|switched|switching|moved|moving|migrated
migration landed|changed|back to|pushed to the|replac*|swapping|swapped|bumped|lowered|raised|upgraded|increased|reduced
extended|renamed|limit to|bar to|threshold to|length to|stop|stopped|quit|dropped|dropping|can drop|ditch*|scrap*
scratch|forget|disregard|ignore|nevermind|never mind|take back|that back|cancelled|canceled|killed|deleted|removed
retired|deprecated|decommissioned|archived|disbanded|abandon*|dumped|we left|got rid of|gave up|give up|giving up
done with|finished with|enough|is gone|are gone|is dead|are dead|is out|is over|thats over|is off|is history|ended
can go|its course|went away|a mistake|was wrong|you wrong|backwards|way round|way around|come round|come around
what i said|i know i|decided|voted|agreed|settled on|we went|all in on|too strict|fair game|ours to|allowed|is approved
go ahead and|dont bother|the rule|doesnt exist|redefined|renegotiated|rebranded|new guideline|new policy|dont use
unmaintained|is finished|second thought*|we will|were making|- >|actually|came back|artik
"""
# The user asks, in so many words, for something to be kept.
REMEMBER = """
^ remember|please remember|pls remember|you remember that|you to remember|also remember
just remember|and remember|should remember|worth remembering|keep in mind|bear in mind|keep this in mind
keep that in mind|dont forget that|do not forget that|dont forget :|dont forget ,|dont forget we|dont forget our
dont forget the|never forget|make a note|take note|^ note for|note to self|note this|note it down|note down
write this down|write that down|jot this down|jot down|for future reference|for the record|^ for later|^ for next time
for future sessions|for the future|^ memorize|^ memorise|this to memory|that to memory|to your memory|in your memory
this in memory|^ add to memory|^ save to memory|^ store in memory|so you know for|^ tine minte|^ tineti minte
sa tii minte|si tine minte|rog tine minte|^ retine*|sa retii|si retine|rog retine|^ noteaza*|sa notezi|nu uita ca
nu uita :|nu uita ,|nu uiti ca|^ memoreaza|in memorie :|^ ai in vedere|^ tine cont ca|^ de retinut|pentru data viitoare
^ pentru viitor|unutma|unutmayin|aklinda olsun|aklinda bulunsun|aklinda tut*|aklinda kalsin|not al|not et|not dus
hafizana|hafizaya kaydet|^ hatirla|bunu hatirla|sunu hatirla|ilerisi icin|bir kenara yaz|mental note
file this away|file that away|your notes|^ save that|^ save this|store the fact|store this for|hold on to this
dont forget this|to remember :|^ good to know :|commit this to memory|commit that to memory|^ keep a note|^ record that
next session|other sessions|future conversations|later sessions|^ fyi for|de tinut minte
in memorie ca|ca sa stii si|sa stii pe viitor|^ salveaza asta|^ ia aminte|alte conversatii|sesiunile viitoare
^ nu uita niciodata|kupe olsun|^ kaydet :|bunu kaydet|sunu kaydet|sonraki oturum*|ileride lazim|bilgin olsun
aklindan cikarma|notlarina|hafizanda
记住|记一下|记下|记好|记着|牢记|别忘了|不要忘了|别忘记|记到记忆|存到记忆|记录一下 :|备忘 :|留个记录|记录下来|记牢
记在心里|存下来|备注一下 :|记个笔记|请牢记|你要记得|请记得
"""
# The same words, about the user's own memory, a feature, or a chore of the moment.
NOT_REMEMBER = """
do you remember|remember to|remember me|remember when|remember how we|remember how i|remember how you|remember how the
remember how it|remember what|remember which|remember where
remember the time|remember the user*|remember the last|remember their|remember the selected|i remember|i dont remember
cant remember|should remember the|app should remember|it should remember|tin minte|mai tii minte|retine ultim*
retine select*|beni hatirla|hatirliyor*|*mayi unutma|*meyi unutma|da unutma|de unutma|forget the import|readme*
forget to|remember that we were|remember that time|note of the|a note in|a note to|cache should remember|go ahead
记住密码|记住我 $|记住用户|记住上次|记不住|还记得|记住登录|记下日志|别忘了把|别忘了更新|别忘了加
"""
# It is meant to last.
STANDING = """
from now on|going forward|from here on|in the future|in future|as a rule|as a general rule|rule of thumb|house rule
^ new rule|^ general rule|^ rule :|^ convention :|our convention|the convention here|the convention is|team convention
our policy|the rule is|the rule here|our standard|^ anytime you|^ each time you|^ before every|^ before any
^ after every|^ i prefer|^ we prefer|^ prefer|i generally prefer|i usually prefer|i always prefer|i much prefer
i strongly prefer|i really prefer|my preference|^ i like my|^ i like to keep|^ i like it when|i dont like when you
i hate when you|i hate it when you|i dont like it when you|^ by default use|^ by default , use|^ by default run
in general|^ generally|all my projects|all my repos|all our projects|all our repos|every project|i always want
i never want|i dont ever want|^ dont ever|^ do not ever|by convention|in any project|de acum|de azi inainte|pe viitor
ca regula|de regula|^ regula|conventia|^ eu prefer|^ preferam|de fiecare data cand faci|de fiecare data cand modifici
de fiecare data cand adaugi|de fiecare data cand scrii|de fiecare data cand termini|ori de cate ori|inainte de fiecare
inainte de orice|dupa fiecare modificare|toate proiectele|^ implicit|^ data viitoare|bundan sonra|bundan boyle
su andan itibaren|^ artik hep|kural olarak|^ kural :|kuralimiz|tercih ederim|tercih ediyorum|tercih ederiz|tercih et
tercihim|genel olarak|varsayilan olarak|tum projeler*|butun projeler*|her commit*|bir dahaki|next time you|next time ,
next time use|next time please|next time ask|next time run|next time just|whenever you|every time you|any time you
house style|code style here|our style|^ new policy|^ policy :|team rule|standing rule|ground rule|as a habit
make it a habit|get in the habit|all future|any future|from today|starting today|starting now|henceforth|moving forward
unless i say|unless i ask|unless i tell|unless told|unless i explicitly|non negotiable|no exceptions|not ever|, ever $
permanently $|is how i like|are how i like|i like to see|im a fan of|im a big fan|not a fan of|cant stand|^ i dislike
id rather you|^ i tend to|rule for this|team agreed|we agreed|we decided|like that every time|like this every time
keep it that way|keep doing that|answers short|responses short|answers brief|replies short|with me $
everything in this repo|in this codebase we|check with me before|ask me before|ask me first|ask before|without asking me
my sign off|my approval|commit messages should|commit messages must|we only ever|dont do that here|never again
dont do that again|dont do it again|de fiecare data $|obisnuieste te|daca nu precizez|daca nu spun|daca nu iti cer
fara exceptii|am stabilit|de azi|sa faci mereu|indiferent ce task|sa nu se mai|orice bug|orice commit|la fiecare commit
fara sa ma intrebi|intreaba ma inainte|vreau mereu|vreau intotdeauna|imi place sa|nu mi place sa|nu imi place sa
standardul nostru|la orice proiect|de aici inainte|de aici incolo|aksini soylemedik*|aksini belirtmedik*|aliskanlik
standardimiz|prensib*|prensip olarak|her seferinde plan*|bir daha yapma|tekrari olmasin|bugunden itibaren|her degisikli*
bana sormadan|sevmiyorum|sevmem|severim|hangi is olursa|her yeni|ileride de|artik her|@ ever $|thats a rule
thats the rule|hard rule|make that a rule|make that the default|from here on out|^ next time actually|^ next time dont
^ next time do|id rather we|^ when i ask|^ whenever i ask|^ when i say|^ when in doubt|^ if in doubt|^ if youre unsure
^ when youre unsure|^ if youre not sure|whenever youre|^ any time i ask|^ anytime i ask|^ default is|^ next time
今后|从现在开始|从现在起|从今往后|往后|一律|我更喜欢|我喜欢用|我偏好|我习惯|我更倾向|我倾向|我比较喜欢|我不喜欢用
所有项目|我们约定|约定是|规范是|规定是|原则上|默认用|默认使用|优先用|优先使用|前都要|前都得|前都先|后都要|下次|^ 以后
你以后|我们以后|以后都|以后不要|以后别|以后请|以后所有|以后写|以后每|从今天起|从今以后|凡是|不管什么任务|团队约定
团队规范|养成习惯|我的原则|我个人习惯|我个人喜欢|我个人偏好|我的习惯|统一按|一概|不用问我|先问我|跟我说话|之后保持
每次改|每次提交|每次写|所有代码|所有改动|所有新|默认都|我讨厌|我不喜欢
^ i hate
^ whenever i paste|^ whenever i say|^ whenever i give|^ whenever we add|^ whenever possible|^ wherever possible
"""
# It is meant to last, unless the sentence sets a task.
EVERY = """
every new|all new|every bug fix|every commit|every pr|each commit|all commits|all prs|for good|^ stick to|^ default to
between sessions|between chats
"""
TASK = """
@ add a|@ add an|@ create|@ build|@ set up|@ make a|@ make the|@ show|@ list|@ find|@ delete|@ remove|@ squash|@ revert
@ send|@ persist|@ fix|@ review|@ lets|@ run the ci|@ trigger|@ stage|@ commit all|@ push all|@ the app|@ the cache
that runs|the plan|if the|when the
"""
NOT_STANDING = """
looks good|looks fine|looks ok|generally fine|generally good|generally ok|youre ready|you are ready|go ahead|^ ship it
this one|that one|the first|the second|the other|the old|the previous|the last|prefer option|prefer this|prefer that
prefer it|prefer the|might|maybe|we may|well need|we will|we plan|well probably|prima|a doua|varianta|cealalta
deocamdata|*de acum doua*|de acum o|de acum cateva|bundan sonra ne|bakariz|ilkini|ikincisini|digerini|should return
should show|should redirect|implement|will return|va avea|va afisa|secene*|onunla|next time the|next time it
完以后|了以后|好以后|之以后|击以后|录以后|级以后|新以后|动以后|交以后|署以后|以后再|下次再|以后会|以后可能|第一个
第二个|第一种|第二种|自动发
next time i
"""
# Always and never, said as an order or of how things are done.
ALWAYS = """
^ always|^ never|please always|please never|pls always|pls never|but always
you should always|you should never|you must always|you must never|you to always|you to never|sure to always
sure you always|sure you never|remember to always|remember to never|we always|we never|^ intotdeauna|^ totdeauna
^ mereu|^ niciodata|*eaza intotdeauna|*eaza mereu|*este intotdeauna|*este mereu|scrie mereu|scrie intotdeauna
pune mereu|pune intotdeauna|fa mereu|fa intotdeauna|adauga mereu|adauga intotdeauna|raspunde mereu|raspunde intotdeauna
mi mereu|mi intotdeauna|ma mereu|ma intotdeauna|se face mereu|*im mereu|*am mereu|*im intotdeauna|*am intotdeauna
*em mereu|*em intotdeauna|*i niciodata|*im niciodata|*am niciodata|*em niciodata|nu face niciodata|nu da niciodata
nu pune niciodata|nu sterge niciodata|nu modifica niciodata|nu rula niciodata|nu scrie niciodata|nu lasa niciodata
nu edita niciodata|nu comite niciodata|her zaman|daima|asla|hicbir zaman|mutlaka her|^ hep|please dont ever
youll always|should never be committed|must never be committed|^ avoid using|^ under no circumstances|sunt mereu cu
nu se sterge niciodata|nu se modifica niciodata|nu se pune niciodata|se scriu mereu|se scriu intotdeauna|^ sakin
hep ingilizce|hep turkce|hep kullan|and never use|and never commit|and never push|and never touch|and never edit
but never use|@ dont use|@ do not use|@ please dont use|@ nu folosi
永远不要|永远别|千万不要|千万别|绝对不要|绝不要|绝对不能|始终使用|始终用|总是用|总是先|永远用|永远使用|禁止使用
禁止直接|严禁|任何时候|永远不用|一定不要|一定要先|务必先|始终保持|始终要|都要先|@ 不要使用
modifica niciodata|edita niciodata|sterge niciodata|atinge niciodata|dont ever|do not ever
"""
# Always and never, said of a fault, or of what a feature has to do.
NOT_ALWAYS = """
never mind|nevermind|always on the|: always $|: never $|never used|never seen|never heard|never got|never had|never saw
never did|never worked|always get|always getting|always gets|always returns|always fails|always crashes|always shows
never get|never receive|never finished|never fires|never returns|never loads|never resolves|always see|always end up
never tested|nu am|n am|primesc|imi da|imi apare|se blocheaza|da eroare|pica|crapa|intoarce|returneaza|nu merge
nu trebuie sa fie|*iyor|*uyor|*iyorum|*uyorum|*mali|*meli|*malidir|*melidir|*madim|*medim|hata|donsun|*sin $|*sun $|/ /
old job|last job|previous job|test lazim|*digini|*dugunu|happens|yet
永远不会|永远不成立|报错|白屏
always hit|always run into|always have this|always have the|always forget|always had|never know
"""
# How things are done here.
OURS = """
^ we use|^ we only use|^ we dont use|^ we do not use|^ we dont allow|^ we follow|^ we keep|^ we write|^ we name|^ we put
^ we store|^ we avoid|^ we indent|here we|project we|repo we|codebase we|team we|this project uses|this repo uses
this codebase uses|our team uses|everywhere in this|around here|^ folosim|noi folosim|aici folosim|proiect folosim
asta folosim|^ nu folosim|la noi|in echipa|bizde|kullaniyoruz|kullaniriz|kullanmiyoruz|kullanmayiz|^ we rebase
^ we squash|^ we dont merge|^ we standardi*|in this repo ,|^ in this repo
^ in this project|^ in this codebase|in this project ,|in this codebase ,|in proiectul asta|in acest proiect
^ bu projede|^ bu repoda
我们用的是|我们统一|我们都用|我们只用|我们不用|项目统一|团队统一|项目里统一|统一走|统一使用|我们团队|我们项目里
我们这边都
^ we dont do|^ we dont write|^ we dont commit|^ we dont support|^ we dont push|^ we dont deploy|^ we pin
"""
NOT_OURS = """
but|so i|so can|so add|so write|so please|and i|and it|i need|we need|dar|ama|fakat|eroare|hata|^ add|^ write|^ make
^ create|^ fix|^ set up|^ update|^ find|^ check|^ show|^ list|^ help|^ can you|^ i|fa mi|^ adauga|^ scrie|^ fa|ekle
yaz $|bul $|olustur|var $
但是|帮我|报错|加一个|加个|写个
the first|the second|step
"""
# The agent got it wrong.
REBUKE = """
^ no ,|^ no .|^ no !|^ no :|^ no -|^ no no|^ nope|^ nah|^ no we|^ no dont|^ no use|^ wrong|thats wrong|that is wrong
this is wrong|not right|not correct|incorrect|not how we|not quite|the wrong|it backwards|it wrong|youre wrong
^ actually|^ stop using|^ stop adding|^ stop putting|^ stop doing|^ stop writing|^ stop making|^ stop creating
^ stop changing|^ stop editing|^ stop committing|^ stop importing|^ stop mocking|^ stop calling|^ stop asking|^ quit
i told you|ive told you|i already told|i already said|i said|how many times|^ again ,|^ again :|you keep|why did you
why are you|why would you|you did it again|you shouldnt|you should not have|you forgot|you missed|^ you used
^ you edited|^ you put|^ you added|^ you changed|^ you wrote|^ you ran|^ you committed|^ you hardcoded|^ you just
^ correction|^ ugh|thats why your|thats not|^ nu ,|^ nu .|^ nu !|^ nu asa|gresit|ai gresit|nu e bine|nu e corect
ti am zis|ti am mai|ti am spus|iar ai|^ de fapt|^ nu mai folosi|^ nu mai pune|^ nu mai adauga|^ nu mai scrie
de cate ori|de ce ai|^ ai pus|^ ai folosit|^ hayir|yanlis|^ yine|^ gene|soyledim|soylemistim|dedim|demistim|kac kere
kac kez|oyle degil|^ aslinda|^ olmadi|*missin|^ close , but|^ not like that|^ whoa|who said|who told you
i didnt approve|i didnt ask|third time|second time|for the last time|you made it up|you made that up|your assumption
you assumed|you slipped|you just made|you broke|you skipped|you mocked|you deleted|you installed|you created
you imported|you pushed|you did it|youre using|youre editing|youve used|youve added|youve put|your edit|again $|again ,
^ stop|no more|^ revert that|^ undo that|why is there|is not a fix|defeats the point|wont fly|arent allowed
isnt allowed|not allowed|dont live in|doesnt go in|dont go in|doesnt belong|dont belong|^ not|^ hm|^ dude|^ come on
^ ba nu|cine ti a|^ vezi ca|ai modificat|ai instalat|ai bagat|ai scris|ai adaugat|ai sters|ai uitat|ai facut
^ termina cu|nu ti mai|nu mi mai|^ nu mai|te inseli|nu e asa|din nou ai|^ iar|*mussun|durma|birak $|birak lutfen
karistir*|*yorsun|kim dedi|demiyoruz|degil ,|^ yok ,
不对|错了|^ 不是|^ 不 ,|说过|别再|不要再|你又|怎么又|其实|搞反了|弄反了|谁让你|说了多少|多少遍|撤回|不该|你改的|你写的
你用的|你搞|你弄|又用|又把|又写|不要每次|别每次|别老|不要老|不能这
"""
# It has been said before, or done too often: a habit, so whatever follows is a rule.
HABIT = """
i told you|ive told you|i already told|how many times|you keep|^ stop using|^ stop adding|^ stop putting|^ stop writing
^ stop making|^ stop creating|^ stop committing|^ stop importing|^ stop mocking|^ stop asking|ti am mai|ti am spus
de cate ori|^ nu mai folosi|^ nu mai pune|^ nu mai adauga|daha once de|soylemistim|kac kere|kac kez|third time
for the last time|^ quit|^ stop apologi*|^ stop suggesting|^ stop explaining|^ stop leaving|^ stop guessing
^ stop assuming|^ stop hardcoding|^ stop editing|^ stop calling|^ stop pushing|^ stop running|pls no more
please no more|^ no more|^ termina cu|nu ti mai|nu mi mai|^ nu mai scrie|^ nu mai lasa|^ nu mai modifica|durma
*meyi birak|*mayi birak|surekli karistir*
说过|别再|不要再|多少遍|不要每次|别每次|别老|不要老
"""
# After a rebuke: a statement of how things are, not of this one place.
GENERAL = """
were on|our|prod|production|this repo|this project|this codebase|are stored|is stored|are in|are always|are all
are never|are kept|are named|are not|are supposed|live in|lives in|go in|goes in|go through|goes through|go against
go to|belong*|owns|is generated|are generated|auto generated|is only for|are only for|has to|have to|must|always|never
^ dont use|^ do not use
all|every|off limits|deprecated|read only|^ use|not the other way|folosim|tinem|punem|scriem|facem|rulam|la noi
proiect*|sunt|stau|se pun|se fac*|se scriu|se tin|mereu|intotdeauna|niciodata|toate|productie|generat*|^ foloseste
proje*|bizde|biz|bizim|*iyoruz|*uyoruz|*iriz|*ariz|*eriz|tutul*|saklan*|olur|her zaman|asla|hep|tum|butun|zorunlu|*ilir
*ulur|canlida|kullan|we|every time|this app|the system|throughout|anywhere|everywhere|in anything|arent allowed
not allowed|only gets|get stored|sit next|live|im on|go on|convention|by hand|is frozen|are frozen|noastra|noastre
nostru|nu se|trece prin|trec prin|totul|nu lasam|acceptam|interzis*|fisier generat|yasak|*imiz|*umuz|buradaki|sadece
我们|项目|都是|都要|都放|都在|都用|统一|生成的|必须|只能|一律|线上|生产|全是|才是|不能|公司|都得|这类|只用来|所有
应该用|要用
"""
# It is about this moment, or about one place.
FOR_NOW = """
for now|for a sec|for a second|for a minute|for a moment
today $|this time|right now|just this|this once|tonight|for the moment|at the moment|for this task|for this pr
for this one|for this change|in this case|temporarily|this session|this conversation|this chat|for this run|for this fix
for this ticket|deocamdata|de data asta|momentan|pentru moment|doar acum|astazi|temporar|simdilik|bu sefer*|bu kez
bu defa|su an|su anlik|bugun*|gecici|for this commit|in this pr|this round|i havent|im still|im about to|just for this
in this one|yet $|for this test|for this file|for this script|for this bug|for this query
暂时|这次|这一次|先不要|先别|今天|临时|本次|目前先
saptamana asta|luna asta|bu hafta|bu ay|这周|本周|这个月
"""
THIS_PLACE = """
still|the other one|the other file|this one|that one|this line|that line|this function|this test|the first|the second
the one|revert|undo|i meant|as it was|instead $|are failing|are broken|are red|are missing|fail*|down|inca|tot nu
celalalt|cealalta|celelalte|pica|hala|diger*|obur*|alttaki|ustteki|geri al|olani|red one|blue one|old one|new one|broke
broken|we need|we want|we were|we just|we havent finished|all the tests|not working|doesnt work|didnt work|error|crash*
nu merge|calismiyor|try again|my bad|my mistake|my fault|use the other|try the other|lets|can you
we can|we could|we did|we already|actually we should|actually , we should|all of them|all of it|all three|all four
carry on|go ahead|please $
还是|那个|另一个|上面|下面|撤销|报错|不行
no more errors|no more warnings|no more failures|return 4*|return 5*
in use
"""
# After a rebuke: how one thing is to look, or which of several to take.
LOOKS = """
red|blue|green|yellow|orange|purple|pink|grey|gray|darker|lighter|bigger|smaller|larger|wider|narrower|the button
this button|the title|the heading|the icon|the logo|the background|on the left|on the right|actually , use a
actually use a|actually , use an|actually use an|actually , dont use a|actually dont use a
rosu|albastru|verde|galben|buton|butonul|kirmizi|mavi|yesil|sari
红色|蓝色|绿色|黄色|灰色|大一点|小一点
"""
QUESTION = """
^ why|^ what|^ whats|^ how come|^ how do|^ how can|^ how does|^ how should|^ where|^ which|^ who|^ should|^ do we
^ do you|^ do i|^ does|^ did|^ is it|^ is there|^ is this|^ is that|^ are we|^ are there|^ are you|^ can i|^ can we
^ would|^ when should|^ when do|^ explain|^ tell me|i wonder|wondering|not sure|whether|^ de ce|^ cum|^ unde|^ care
^ oare|^ ce|^ explica*|mi $|mu $|misin|musun|miyiz|muyuz|miyim|muyum|^ neden|^ niye|nasil|ne demek|any idea
吗|为什么|为啥|怎么办|是不是|要不要|什么意思|呢 $|该不该|是什么|有没有|哪个|哪里
where is the|wheres the|where do we|how do i|how do we
"""
POLITE = """
you make it a habit|you store the fact|you always use|you always run|you stop adding|you stop using|you please stop
you remember that|you please remember|you keep in mind|you make a note|you note that|poti sa retii|sa tii minte ca
"""
EVERYWHERE = """
all my projects|all my repos|all projects|all our projects|every project|any project|globally|remember everywhere
toate proiectele|orice proiect|tum projeler*|butun projeler*|her projede|所有项目|任何项目|每个项目
"""
