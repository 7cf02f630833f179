"""Find what in a vault does not work as its writer meant, and mend what is certain. Start at `run.py`.

`links`, `properties`, `notes` and `wiki` hold the checks. `suggestions` and `spelling` say what a link may have meant.
`fix` mends notes with the edits of `link_edits` and `property_edits`, and `baseline` hides known findings.
"""

from graphify.analysis.lint.findings import KINDS, Cause, Finding, Findings, Fix
from graphify.analysis.lint.run import LintOptions, lint

__all__ = ["KINDS", "Cause", "Finding", "Findings", "Fix", "LintOptions", "lint"]
