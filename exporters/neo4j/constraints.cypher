CREATE CONSTRAINT graphify_node IF NOT EXISTS FOR (n:Graphify) REQUIRE (n.vault, n.id) IS UNIQUE;
CREATE FULLTEXT INDEX graphify_text IF NOT EXISTS FOR (n:Graphify) ON EACH [n.label, n.aliases, n.tags, n.opening]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}};
