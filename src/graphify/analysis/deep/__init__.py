"""`--deep`: an agent or a model reads the files, and adds the concepts and relations that it can quote."""
