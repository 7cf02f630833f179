"""What any part may need and no part owns: files, folders, locks, git, HTTP and the secret filter."""
