"""The passwords that PowerShell and Windows' programs take by position or after a letter, with no name beside them.

Each pattern's last group that takes part is the secret.
"""

_QUOTED = r"""'((?:[^'\n]|'')++)'|"(?!\$[\w:{(])((?:[^"`\n]|`.)++)\""""
_BARE = r"""(?![$(*/<%-])([^\s'"`;|&)]++)"""
_ARGUMENT = rf"(?:{_QUOTED}|{_BARE})"
# Where no option leads to it, a plain word is more likely the rest of a sentence about the command.
_POSITIONAL = rf"(?:{_QUOTED}|(?!(?-i:[a-z]++)[.,:]?(?:\s|$)){_BARE})"
_REST = r"(?:[^\n|;]|(?<=`)\n){0,300}?"  # of the same command
_GAP = r"(?: |`\r?\n){1,40}+"
_SHARE = r"""(?:"\\\\[^"\n]{1,200}"|\\\\\S{1,200}+)"""
_NET_USER = r"""net(?:\.exe)? user (?:"[^"\n]{1,80}"|[^\s/]{1,80}) """

CUE = (  # for `Cues`, and sought in lower case
    r"securestring|networkcredential|getbytes\(|sqlcmd|osql|bcp |schtasks|signtool|cmdkey|dev-certs|nuget|user-secrets"
    r"|net(?:\.exe)? use"
)
_PATTERNS = (
    rf"ConvertTo-SecureString(?={_REST} -AsP)(?:{_GAP}-(?:AsP|F|St)\w{{0,9}}+){{0,3}}{_GAP}{_POSITIONAL}",
    rf"(?<![\w`'\"])(?:{_QUOTED}) ?\| ?ConvertTo-SecureString\b",
    rf"NetworkCredential(?:\]::new\(|\(| (?:-ArgumentList )?)[^\n,()]{{1,100}}+, ?(?:{_QUOTED})",
    r"""GetBytes\(["'][^\s:"']{0,100}+:(?![$/\\])([^\s"']{4,200}+)["']\)""",  # for basic authentication
    rf"\b(?:sqlcmd|osql|bcp)\b{_REST} (?-i:-P)(?: |(?!(?:assword|ath)\b)){_ARGUMENT}",
    rf"\b(?:schtasks|signtool)\b{_REST} /r?p {_ARGUMENT}",
    rf"\bcmdkey\b{_REST} /pass:{_ARGUMENT}",
    rf"\bdev-certs\b{_REST} -p {_ARGUMENT}",
    rf"\bnuget(?:\.exe)? (?:push|delete)\b{_REST} -k {_ARGUMENT}",
    rf"""\buser-secrets set (?:"[^"\n]{{1,200}}"|[^\s-]\S{{0,200}}) {_POSITIONAL}""",
    rf"""\bnet(?:\.exe)? use (?:\S\S? )?{_SHARE}(?: /\S{{1,200}}+){{0,3}} {_POSITIONAL}""",
    rf"(?:(?m:^)|[`;&|] ?){_NET_USER}{_POSITIONAL}",
    rf"\b{_NET_USER}{_POSITIONAL}(?= /[a-z])",
)
PATTERN = f"(?i:{'|'.join(_PATTERNS)})"
