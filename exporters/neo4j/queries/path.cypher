// The shortest way from $note to $other, over links in either direction.
MATCH (a:Graphify {vault: $vault, id: $note}), (b:Graphify {vault: $vault, id: $other})
WHERE a <> b
MATCH path = shortestPath((a)-[*..12]-(b))
WHERE all(r IN relationships(path) WHERE r.relation IS NOT NULL)
RETURN [n IN nodes(path) | n.id] AS path, [r IN relationships(path) | r.context] AS sentences;
