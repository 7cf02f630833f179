// The notes with the highest PageRank.
MATCH (n:Graphify:Note {vault: $vault})
RETURN n.id AS note, n.pagerank AS pagerank, n.community_name AS community
ORDER BY pagerank DESC, note LIMIT 20;
