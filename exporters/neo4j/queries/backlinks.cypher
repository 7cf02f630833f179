// What links to or mentions $note, and in which sentence.
MATCH (other:Graphify {vault: $vault})-[r]->(:Graphify {vault: $vault, id: $note})
WHERE r.relation IS NOT NULL
RETURN other.id AS note, type(r) AS how, r.source_location AS line, r.context AS sentence
ORDER BY note, how;
