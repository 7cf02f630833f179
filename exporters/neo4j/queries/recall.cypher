// Recall by proximity: the best matches for $query pass their scores on, over up to two links.
// A step passes on less the more links its node has, so that a hub does not bring in everything.
CALL db.index.fulltext.queryNodes('graphify_text', $query) YIELD node AS seed, score
WHERE seed.vault = $vault AND NOT seed:Community
WITH seed, score ORDER BY score DESC, seed.id LIMIT 10
MATCH path = (seed)-[:!IN_COMMUNITY]-{0,2}(note:Note|File|Symbol)
WHERE all(n IN nodes(path) WHERE n:Graphify AND n.vault = $vault)
WITH DISTINCT note, score, nodes(path) AS via
WHERE all(n IN via WHERE single(other IN via WHERE other = n))
WITH note, via, reduce(share = score, n IN via[..-1] | share * 0.5 / sqrt(count { (n)-[:!IN_COMMUNITY]-() })) AS share
ORDER BY share DESC
WITH note, sum(share) AS score, collect(via)[0] AS via
RETURN note.id AS note, score, [n IN via | n.id] AS via
ORDER BY score DESC, note LIMIT 10;
