// The notes that are linked with notes in the most other communities.
MATCH (n:Graphify:Note {vault: $vault})-[r]-(other:Graphify:Note {vault: $vault})
WHERE r.relation IS NOT NULL AND other.community <> n.community
WITH DISTINCT n, other.community_name AS name ORDER BY name
WITH n, collect(name) AS reaches
RETURN n.id AS note, n.community_name AS community, reaches
ORDER BY size(reaches) DESC, note LIMIT 20;
