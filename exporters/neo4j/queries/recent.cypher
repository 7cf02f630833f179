// The newest notes, by their property `created` or `date`. Text that is no date compares as null, and is left out.
MATCH (n:Graphify:Note {vault: $vault})
WITH n, [value IN [n.created, n.date] WHERE value >= date('0001-01-01')
  OR value >= localdatetime('0001-01-01T00:00') OR value >= datetime('0001-01-01T00:00Z')] AS days
WHERE days <> []
RETURN n.id AS note, n.type AS type, date(days[0]) AS day
ORDER BY day DESC, note LIMIT 20;
