"""What graphify does for a coding agent: capturing, briefing, learnings, imports and rule files."""
