"""Words that have too many uses to mention one note. Concrete nouns, such as `garden` or `coffee`, are left out."""

from functools import lru_cache

from graphify.support.common_words import ALL_ENGLISH, GENERAL_WORDS, SMALL_CHARACTERS
from graphify.support.words import STOP_WORDS, is_unspaced

# Titles that any vault may have, and that say nothing of a subject.
_EVERYDAY = """action add agenda answer app archive area article background back bad big board book bug build business
call case change check city class code company content context daily data date day decision default design detail
development doc document done draft edit end error event example fact family faq file fix folder food form friend game
general get go goal good group guide health help history home house idea image inbox index info information introduction
issue item job journal key language learning life line link list log look love main make map meeting memory misc model
money month music name need new news next note number old one open option order other overview page paper part people
person place plan play point problem process project question quote read reading readme record reference report research
resource result review run scratch search see service set setting setup source start state status step story summary
support system table tag task team template test text thing thought time title today todo tomorrow tool topic two type
untitled update use user value version view water way week weekly welcome word work world write writing year
yesterday"""
_CALENDAR = """monday tuesday wednesday thursday friday saturday sunday january february march april may june july
august september october november december"""
_COMMON = """ability absolute act active activity address adjust admin advance advantage advice agent agree ahead aid
aim air alert align alive alternative anchor angle announce apart appeal appearance approve arm arrange arrive arrow
art aside ask asset assign assist assistant attach attack attempt attention audio auto automatic automation average
aware backup backward bag balance ball band bank bar base batch battle bear beat beautiful bell belong bend benefit bet
bind bit bite black blank blend blind block blood blow blue bold bond bone boost boot border bottom bought bounce bound
boundary box boy brain branch brand break bridge brief bright broad broken brown browse browser brush bubble bucket
buffer bullet bundle burn busy button buy calm camp cancel cap capital capture card care career carry cast catch
category caught cell center centre chain chair challenge chance channel chaos charge chart chat cheap checklist choice
circle claim classic clean clear click client climb clip clock clone close cloud club coach cold collaboration collapse
collect collection color colour column combine comfort comment commit communication community compact complex component
concept concern config confirm conflict connect connection console constant contact contract contrast contribute
contribution conversation cool core corner correct cost counter couple course court cover crack craft crash creation
creative credit cross crowd culture cursor curve custom customer cut cycle damage danger dark dash dashboard dead deal
death debug decide deck deep degree delay delete deliver demand demo deploy depth desire desk desktop developer device
difficult digital direct direction dirty discover display distance divide domain door dot double doubt download drag
draw dream dress drift drink drive driver drop dry due dump dust duty dynamic earn earth ease east eat echo edge
edition editor education effort email embed empire empty energy engine enhance enjoy episode equal escape essay
essential estimate evening evidence evil exact exchange execute exercise exit expand experience expert explore explorer
export express expression extend extension external extra extract eye face factor fade failure fair faith fall fancy
fast father fault favorite favourite fear feed feedback feel fetch fight fill film filter fine finish fire firm fit
flag flash flat flight flip float floor flow fly focus fold font foot footer force forest forever forget fork formal
formula forward foundation frame freedom fresh front fun fund gain gallery gap gate gather generation generator ghost
giant gift girl glass global glow gold grab grade grand graph gray green grey grid ground grow growth guard guess guest
habit half handle hang happy hard head header heading hear heard heart heat heaven heavy hell hello helper hero hidden
hide highlight hill hint hit hole honest hook hope host hot hour hover hub huge human hunt hurt ice icon ideal identity
imagine impact import income increase influence ink inline inner insert insight inspect install instant instruction
integration interactive interest internal interview invalid invite iron island join joint journey joy judge jump kick
kid kill kit knowledge label lack land launch law layer layout lazy lead leader leaf lean learn leave legacy legal
length lesson letter library licence license lie lift light limit listen literature live load location lock logic
lonely loop loose lose loss lot loud luck machine macro magic mail maintain major manage management manager margin
marker market mask mass master match material matter maximum measure media medium meet menu merge met meta middle min
mind mine mini minimal minimum minor minute mirror miss mission mistake mix mobile modern modify moment monitor mood
moon morning mother motion mount mouse move movement movie multi mystery narrow nation native natural nature navigate
navigation negative nest net network neutral nice night node noise north notice notion novel observe obvious odd office
official online opinion opportunity orange organization organize origin outcome outline overdue owner pace pack pad
pain paint pair palette pane panel paragraph parallel parent park partner party pass passage past paste patch path
patient pattern pause pay peace peak peer pending perfect permission personal perspective phase phone photo phrase
physical pick picture piece pile pilot pin pink pipe pitch plain plane plant plate platform player pleasure plot plug
plugin plus pocket poison policy pool poor pop popular port portal positive post potential power practice preference
prepare presence presentation press pressure pretty preview price pride primary prime principle print priority privacy
private prize product production professional profile profit progress promise prompt proof proper proposal protect
prove publish pull pulse pure purple push puzzle quality quarter query quest queue quick quiet race rain random rang
rank rapid rare rate raw reach react reaction reader ready reality recall recipe recover recovery red reflect
reflection refresh region register regular reject relate relation relationship relative relax relief remember remind
reminder remote rename render rent repair repeat replicate reply request rescue reserve reset resolution resolve
respect respond response rest restore resume reveal reverse revolution reward ride ring rise risk river road rock role
roll room root rope rough round route routine row royal rule rush sad safe safety sale sample save scale scan scene
schedule scheme school science scope score screen script scroll sea seal season seat secret secure security seek select
selection sell sense sentence separate sequence series serious server session settle shade shadow shake shape share
sharp sheet shell shift shine ship shock shoot shop shortcut shot sight sign signal silence silent silver sing sink
sister sit site situation sketch skill skin skip sky slack slice slide slip slot slow smart smile smoke smooth snap
snippet snow social society soft solid solution solve son song sort soul sound south space spare spark speak speech
speed spell spend spin spirit split spoke sport spot spread spring square stable stack staff stage stamp stand star
statement static station stay steady steam steel stick sticky stock stone stop storage store storm straight strange
strategy stream street strength stress stretch strike strip strong student stuff style subject submit success
suggestion suit sum summer super supply sure surface surprise survey sweet swift swing switch symbol sync tab tail tale
talk tap tape target taste teach tear technical technique technology terminal theme theory thin thread throw ticket
tidy tie tight timer tiny tip toggle token tone touch tough tour town trace track tracker trade traffic trail train
transfer transform transition translate translation transparent trap trash travel tree trend trial trick trigger trim
trip trouble trust truth tune tutorial twin twist underground undo union unique unit unity universal unknown upgrade
upload upper urgent utility valid vault video virtual visible vision visit visual voice void volume vote wait wake walk
wall war warm warn wash waste watch wave weak wear weather web website weight west wet wheel white wide wild win wind
window wing winter wire wise wish wonder wood worker workflow workspace worry worth wrap writer wrong yellow young
youth zero zone zoom"""
_GIVEN_NAMES = """amber art bill bob chase cliff dawn dean don drew faith frank gene grace grant guy holly hope hunter
ivy jack joy lily mark max miles nick pat penny ray rich rob rose ruby sandy sue victor will"""
GIVEN_NAMES = frozenset(_GIVEN_NAMES.split())
_EVERYDAY_WORDS = frozenset(f"{_EVERYDAY} {_CALENDAR}".split()) | STOP_WORDS
_COMMON_WORDS = _EVERYDAY_WORDS | GIVEN_NAMES | ALL_ENGLISH | GENERAL_WORDS | frozenset(_COMMON.split())
CALENDAR_WORDS = frozenset(_CALENDAR.split())

# Chinese has no spaces, so these also show where a word ends: characters that mostly stand alone, and common pairs.
LONE_CHARACTERS = SMALL_CHARACTERS | frozenset(
    "对對给給让讓到向往跟同于於由比去来來回用有没沒要能该該还還又再已才只更最太吗嗎呢吧啊过過着著里裡中上下内"
    "內外前后後时時每各某些说說问問找看听聽读讀写寫画畫做见見叫请請买買吃喝住爱愛想帮幫带帶当當即并並且则則若按"
)
_VERBS = """了解 介绍 使用 保存 修改 允许 关闭 决定 准备 分享 切换 创建 删除 到达 前往 加入 包含 包括 参加 发布 发现
取消 启用 告诉 喜欢 处理 复制 安装 完成 实现 导入 导出 开发 开始 成为 打开 执行 拖动 拥有 拜访 提供 提到 插入 搜索
支持 显示 更新 查看 添加 点击 理解 生成 禁用 离开 移动 管理 继续 编辑 联系 获取 解决 认识 讨论 访问 负责 输入 运行
进入 进行 连接 选择 遇到 采用"""
_PAIRS = """一个 一些 一起 一直 一样 上午 下午 不同 东西 主要 之前 之后 事情 什么 今天 今年 他们 以及 任何 任务 会议
位于 作为 例如 信息 全部 公司 关于 其他 内容 出差 出现 分析 列表 功能 参考 发生 可以 可能 同时 同意 名称 因为 图片
地方 基于 大家 如何 如果 存在 学习 定义 工作 工具 已经 希望 帮助 应用 应该 建议 开会 当前 总结 情况 想法 我们 所以
所有 技术 按钮 推荐 操作 数据 文件 文档 方式 方法 旅行 旅游 日记 时候 时间 明天 昨天 晚上 最近 有关 朋友 服务 来自
标签 标题 根据 模式 模板 正在 没有 注意 测试 然后 现在 生活 用于 用户 目前 目录 目标 相关 知道 研究 确定 示例 笔记
类型 系统 索引 组织 结果 翻译 自己 虽然 表示 觉得 计划 认为 记录 设置 设计 说明 资料 资源 这个 这些 这样 选项 通过
逻辑 部分 配置 重要 链接 问题 阅读 需要 非常 页面 项目 首页 默认"""
# Unlike the verb of `搜索引擎` (search engine), these seldom begin a noun.
_INSTRUCTIONS = "使用 保存 修改 关闭 切换 创建 删除 启用 同步 备份 复制 安装 导入 导出 打开 插入 查看 添加 禁用 管理"
_VERB_PAIRS = frozenset(_VERBS.split())
COMMON_PAIRS = _VERB_PAIRS | frozenset(_PAIRS.split())
WORD_ENDINGS = frozenset("人生家者员員师師性化界系院报報奖獎")  # each makes another word, as `-ist` does


def is_everyday(word: str) -> bool:
    """Return whether a folded word is one that any vault may have as a title, as `home` and `ideas` are."""
    return (len(word) < 3 and not is_unspaced(word)) or not _EVERYDAY_WORDS.isdisjoint({word, word.removesuffix("s")})


@lru_cache(maxsize=4096)
def is_common(word: str) -> bool:
    """Return whether a folded word is a common English one, in any regular form."""
    stems = {word}
    for ending in ("s", "es", "ed", "ing", "er", "est", "ly"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            stems.add(stem)
            if stem.endswith("i"):
                stems.add(f"{stem[:-1]}y")
            elif ending[0] in "ei":
                stems.add(stem[:-1] if stem[-1] == stem[-2] else f"{stem}e")
    return is_everyday(word) or not _COMMON_WORDS.isdisjoint(stems)


def is_chinese_instruction(text: str) -> bool:
    """Return whether the text is a verb and its object, as the title of a how-to is: `创建账户` (create an account)."""
    return len(text) == 4 and text[:2] in _INSTRUCTIONS.split()


def is_common_chinese(text: str) -> bool:
    """Return whether the text is a common word, or a common verb with an ending or a common object: `删除文件`."""
    return text in COMMON_PAIRS or (text[:2] in _VERB_PAIRS and (text[2:] in COMMON_PAIRS or text[2:] in WORD_ENDINGS))
