// The notes with no written link to or from another note.
MATCH (n:Graphify:Note {vault: $vault})
WHERE NOT exists { (n)-[{confidence: 'EXTRACTED'}]-(other:Note) WHERE other <> n }
RETURN n.id AS note
ORDER BY note;
