// The notes that are linked to most, but do not exist.
MATCH (n:Graphify)-[r]->(missing:Graphify:Unresolved {vault: $vault})
WHERE r.relation IS NOT NULL
RETURN missing.label AS missing, count(DISTINCT n) AS wanted_by
ORDER BY wanted_by DESC, missing LIMIT 20;
