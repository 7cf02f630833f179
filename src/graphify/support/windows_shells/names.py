"""Tell PowerShell's commands from other words, without loading its parser."""

# With which the names of PowerShell's cmdlets begin.
VERBS = (
    "Add|Clear|Convert|ConvertFrom|ConvertTo|Copy|Disable|Enable|Expand|Export|ForEach|Format|Get|Import|Install|Invoke"
    "|Measure|Move|New|Out|Publish|Read|Remove|Rename|Restart|Select|Set|Sort|Start|Stop|Test|Uninstall|Update|Wait"
    "|Where|Write"
)
# A cmdlet or a script, and not the HTTP header.
POWERSHELL_COMMAND = rf"(?!Set-Cookie)(?:(?:{VERBS})-[A-Z][a-zA-Z]+|\.\\\S+|\S+\.ps1)(?!\S)"
