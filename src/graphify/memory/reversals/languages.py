"""Put the few words that carry a Romanian, Turkish or Chinese rule into English. The text is folded."""

import re

from graphify.support.languages import ENGLISH

_SIGNS = {
    "turkish": r"\b(?:artik|asla|daima|yerine|degil|kullan\w*|her zaman|icin|bundan sonra|gectik|unut)\b"
    r"|\b(?:yap|et|yaz|ekle|sil|calistir|gonder|dokun|degistir)(?:m[ae](?:y[iu]n)?|y?[ae]bilir\w*|[iu]?yoruz)\b",
    "romanian": r"\b(?:nu|folos\w+|mereu|niciodata|intotdeauna|acum|pentru|trecut|este|sunt|uita|se fac\w*)\b",
}
_CLAUSE = r"[^,.;:]"
_START = r"(?:^|(?<=[,.;:]))"
_REWRITES = {
    "romanian": (
        (r"\b(?:uita|ignora) ce (?:ti-)?am (?:zis|spus) (?:despre|de)\b", "forget what i said about"),
        (r"\bm-am razgandit\b", "changed my mind"),
        (r"\b(?:am trecut|trecem|am migrat) de la (.+?) (?:la|pe)\b", r"switched from \1 to"),
        (r"\b(?:am trecut|trecem|am migrat) (?:la|pe)\b", "switched to"),
        (r"\b(?:am renuntat|renuntam) la\b|\bnu mai\b", "no longer"),
        (r"\bin loc de\b", "instead of"),
        (r"\bde acum(?: inainte| incolo)?\b", "from now on"),
        (r"\bacum\b", "now"),
        (r"\b(?:pentru ca|fiindca|deoarece)\b", "because"),
        (r"\b(?:nu (.*))?niciodata\b", r"never \1"),
        (r"\bnu\b", "not"),
        (r"\b(?:poti|putem|ai voie|e ok)\b", "can"),
        (r"\bfolos\w+", "use"),
        (r"\b(?:pentru|la)\b", "for"),
        (r"\bpe\b", "on"),
        (r"\binainte de\b", "before"),
        (r"(?<=\w{3})eaza\b", "a"),
        (r"\bsi\b", "and"),
        (r"\bdaca\b", "if"),
        (r"-ul\b|-uri(?:le)?\b|\b(?:mereu|intotdeauna|aici|e|de|fa|fac[ei]?m?|direct|te rog)\b", ""),
    ),
    "turkish": (
        (r"'\w+(?=.* gectik)(?<=[dt][ae]n)", " yerine"),
        (r"'\w+", ""),
        (r"^(.+) (?:hakkinda|ile ilgili|konusunda) (?:soyledi|dedi)\w+ unut\w*", r"forget what i said about \1"),
        (r"\bfikrimi degistirdim\b", "changed my mind"),
        (r"\bbundan (?:sonra|boyle)\b", "from now on"),
        (r"\bartik\b", "now"),
        (r"\bcunku\b", "because"),
        (r"\bgectik\b", "switched"),
        (r"\b(?:asla|hicbir zaman|daima|her zaman|hep|lutfen|burada|bu projede|dogrudan)\b", ""),
        (rf"(\w+) (?:yerine|degil,?) (\w{_CLAUSE}*)", r"use \2 instead of \1"),
        (r"(\w+) degil\b", r"not \1"),
        # The verb comes last, and its ending negates or allows it.
        (rf"{_START}({_CLAUSE}+?)(?:m[ae](?:y[iu]n)?|m[iu]yor(?:uz)?)(?= *(?:[,.;!]|$))", r" never \1"),
        (rf"{_START}({_CLAUSE}+?)y?[ae]bilir\w*", r" can \1"),
        (r"\b(?:kullan|yap)\w*|\be[td]\b", ""),
        (r"(\w+) icin\b", r"for \1 use"),
    ),
    "chinese": (
        (r"忘[掉了记]我(?:之前|刚才)?说的(?:关于)?", "forget what i said about "),
        ("。", ". "),
        ("、", " and "),
        ("因为", " because "),
        (r"从(.+?)(?:切换到|迁移到|换成|换到|改成|改为)", r" switched from \1 to "),
        ("改用|改成|改为|换成|切换到|迁移到", " switched to "),
        ("而不是|而非", " instead of "),
        ("不要再|不再|别再", " no longer "),
        ("(?:不需要|不必|无需)再?", " no need to "),
        ("不要|不能|不许|不准|不可以|禁止|绝不|不(?=用)|(?<![分特区类级识])别", " never "),
        ("从现在开始|从现在起|以后|今后", " from now on "),
        ("现在", " now "),
        ("可以|允许", " can "),
        ("也|还要", " also "),
        (r"在?([^,. ]{1,12} ?)[里中](?![文间])", r" in \1 , "),
        ("使用|用(?![户例])", " use "),
        ("我们|这个项目|项目|总是|始终|永远|一律|一直|直接|记住|必须|[请了的是都要吧]", " "),
    ),
}


def language_of(text: str) -> str:
    """Return the language of a folded text, by the words that rules are made of."""
    if not text.isascii() and any("\u4e00" <= letter <= "\u9fff" for letter in text):
        return "chinese"
    return next((language for language, sign in _SIGNS.items() if re.search(sign, text)), ENGLISH)


def with_english_markers(text: str, language: str) -> str:
    """Return a folded text in which English words negate, allow, contrast and signal a change."""
    for pattern, replacement in _REWRITES.get(language, ()):
        text = re.sub(pattern, replacement, text)
    return text
