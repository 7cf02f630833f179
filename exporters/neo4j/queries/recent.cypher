// The newest notes, by the date in their properties or their path.
MATCH (n:Graphify:Note {vault: $vault})
WHERE n.date IS NOT NULL
RETURN n.id AS note, n.type AS type, n.date AS day
ORDER BY day DESC, note LIMIT 20;
