CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- a changed file gets a new one
    path TEXT NOT NULL UNIQUE,
    stem TEXT NOT NULL,  -- the file name, folded and without `.md`
    kind TEXT NOT NULL,
    stamp TEXT NOT NULL,
    digest TEXT NOT NULL,
    hidden INTEGER NOT NULL,  -- excluded or private: links still resolve to it, and are then left out
    problem TEXT NOT NULL,
    date TEXT,
    type TEXT,
    project TEXT,
    template INTEGER NOT NULL,
    empty INTEGER NOT NULL  -- a note that says nothing but its name
);
CREATE INDEX files_named ON files (stem);
CREATE INDEX files_typed ON files (lower(type));
CREATE INDEX files_of_project ON files (coalesce(project, ''));
CREATE INDEX files_templates ON files (id) WHERE template;
CREATE INDEX files_empty ON files (id) WHERE empty;

-- Apart from `files`, so that a pass over all files stays small. All but `opening`, its `html` and `folded` are JSON.
CREATE TABLE details (
    id INTEGER PRIMARY KEY, properties TEXT, aliases TEXT, names TEXT, tags TEXT, anchors TEXT, fields TEXT,
    opening TEXT, html TEXT
);
CREATE INDEX details_archived ON details (id) WHERE instr(properties, '"archived_in_place":true');
-- Each note's `id` property in lower case, or ''. Every hook asks which notes share one.
CREATE TABLE note_keys (id INTEGER PRIMARY KEY, key NOT NULL);
CREATE INDEX note_keys_sorted ON note_keys (key);
-- Each value of a property or an inline field, as `notes/filter_keys.py` spells it, to filter by.
CREATE TABLE filter_keys (name TEXT, value TEXT, id INTEGER, PRIMARY KEY (name, value, id)) WITHOUT ROWID;
CREATE INDEX filter_keys_of ON filter_keys (id);
-- Each note's `forbids`, as JSON. For a rule without that property, the hooks add what its words forbid.
CREATE TABLE forbids (id INTEGER PRIMARY KEY, project TEXT NOT NULL, entries TEXT NOT NULL);
CREATE TABLE texts (id INTEGER PRIMARY KEY, blocks TEXT, folded TEXT);
-- The texts that may name a folder or a glob. A hook asks for them whenever a file is opened.
CREATE INDEX texts_with_paths ON texts (id)
    WHERE instr(folded, '/') OR instr(folded, '*') OR instr(folded, ' folder') OR instr(folded, ' directory');
-- A row for each note whose `title` property is fit to show.
CREATE TABLE titles (id INTEGER PRIMARY KEY, title TEXT NOT NULL, folded TEXT NOT NULL);
CREATE INDEX titles_folded ON titles (folded);

-- A row for each file that has a reader, with the JSON that it left for the linkers.
CREATE TABLE facts (id INTEGER PRIMARY KEY, reader TEXT NOT NULL, joined INTEGER NOT NULL, facts TEXT NOT NULL);
-- For each text, as JSON, what in it looks like a name in code. It is filled only while there is code.
CREATE TABLE code_names (id INTEGER PRIMARY KEY, names BLOB);
-- Each document's key phrases. `line` and `context` are filled when one becomes a concept.
CREATE TABLE phrases (
    key, label, uses, is_name, before, after, setting, block, offset, file, line, context, PRIMARY KEY (key, file)
) WITHOUT ROWID;
-- Where the quotes of `--deep` are, with no context for one that is not there.
CREATE TABLE quotes (file INTEGER, mark TEXT, line INTEGER, context TEXT);
-- Symbols and concepts.
CREATE TABLE nodes (
    id TEXT, kind TEXT, label TEXT, path TEXT, line INTEGER, type TEXT, text TEXT, linker TEXT, PRIMARY KEY (id, linker)
) WITHOUT ROWID;

-- The arrows of each canvas, with their ends as its cards spell them. Those that join two files are in `edges` too.
CREATE TABLE arrows (id INTEGER, source TEXT, target TEXT, subpath TEXT, label TEXT, line INTEGER, context TEXT);
CREATE INDEX arrows_of ON arrows (id);

-- A row for each link and tag as written, and for each name that a note mentions.
CREATE TABLE edges (
    source TEXT NOT NULL,
    target TEXT,  -- a node id; NULL for a hidden file
    relation TEXT NOT NULL,
    property TEXT NOT NULL,
    name TEXT NOT NULL,  -- files or titles of this name decide the target
    written TEXT NOT NULL,
    subpath TEXT NOT NULL,
    line INTEGER NOT NULL,
    context TEXT NOT NULL,
    count INTEGER NOT NULL DEFAULT 1,
    confidence TEXT NOT NULL DEFAULT 'EXTRACTED',
    score REAL NOT NULL DEFAULT 1,
    linker TEXT NOT NULL DEFAULT '',  -- which linker made it, if it is none of a note's links, tags and mentions
    cited TEXT NOT NULL DEFAULT ''  -- for a linker's, the file that `line` is in
);
CREATE INDEX edges_linked ON edges (linker, cited) WHERE linker != '';
CREATE INDEX edges_out ON edges (source, target);
CREATE INDEX edges_in ON edges (target, source);
CREATE INDEX edges_named ON edges (name);
CREATE INDEX edges_superseding ON edges (target, source) WHERE lower(property) = 'supersedes';

CREATE TABLE names (
    name TEXT, path TEXT, sense TEXT, qualifier TEXT, has_capital INTEGER, file INTEGER, PRIMARY KEY (name, path)
) WITHOUT ROWID;
CREATE INDEX names_of ON names (file);

-- Every use of a name in plain text, whether or not it counts as a mention. `context` may be empty if it does not.
CREATE TABLE uses (name TEXT, file INTEGER, manner TEXT, count INTEGER, line INTEGER, context TEXT);
CREATE INDEX uses_named ON uses (name, manner);
CREATE INDEX uses_in ON uses (file);

-- The rest serves recall, and catches up with `texts` by itself.
-- `vote` is what the note's text says for its lines coming from a template.
CREATE TABLE searchable (id INTEGER PRIMARY KEY, languages TEXT, passages INTEGER, vote INTEGER);
CREATE INDEX searchable_languages ON searchable (languages);

-- The vault's words, folded and as spelled ('' if the same), by the language of their lines. `notes` counts their notes.
CREATE TABLE vocabulary (
    setting INTEGER, word TEXT, spelling TEXT, notes INTEGER, PRIMARY KEY (setting, word, spelling)
) WITHOUT ROWID;
CREATE TABLE vocabulary_of (id INTEGER PRIMARY KEY, foreign_words TEXT, unknown_words TEXT, english_words TEXT);

-- Which notes have which lines, to tell what a template repeats. `lines_of` holds the votes by digest, as JSON.
CREATE TABLE lines_of (id INTEGER PRIMARY KEY, lines TEXT);
CREATE TABLE lines (digest INTEGER, file INTEGER, vote INTEGER, PRIMARY KEY (digest, file)) WITHOUT ROWID;
CREATE TABLE template_lines (digest INTEGER PRIMARY KEY);

-- Text arrives as folded words, so the tokeniser only has to split at spaces and stem English.
-- `parts` has the parts of camelCase, and whole versions. `labels` has the names of folders and properties.
CREATE VIRTUAL TABLE note_search USING fts5 (
    names, tags, body, template, parts, labels, tokenize = "porter ascii tokenchars '+#.'"
);
CREATE VIRTUAL TABLE passage_search USING fts5 (names, body, parts, tokenize = "porter ascii tokenchars '+#.'");
CREATE TABLE passages (id INTEGER PRIMARY KEY, digest BLOB, pieces TEXT);
