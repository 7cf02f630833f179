// Links worth adding: a note names another, and does not link to it.
MATCH (a:Graphify {vault: $vault})-[r:MENTIONS {relation: 'mentions'}]->(b:Graphify:Note)
WHERE a:Note OR a:Canvas
WITH a, r, b
WHERE NOT exists { (a)-[{confidence: 'EXTRACTED'}]->(b) }
RETURN a.id AS note, b.id AS names, r.context AS sentence
ORDER BY r.confidence_score DESC, note, names LIMIT 50;
