// Each community, with how many notes it has and the main ones.
MATCH (c:Graphify:Community {vault: $vault})
RETURN c.label AS community, count { (c)<-[:IN_COMMUNITY]-(:Note) } AS notes, c.top_notes AS main
ORDER BY notes DESC, community;
