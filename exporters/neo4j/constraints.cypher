CREATE CONSTRAINT graphify_node IF NOT EXISTS FOR (n:Graphify) REQUIRE (n.vault, n.id) IS UNIQUE;
