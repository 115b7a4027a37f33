"""Things that predict, and the file that holds one."""
