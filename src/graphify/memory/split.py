from graphify.notes.frontmatter import split_note as split_note
