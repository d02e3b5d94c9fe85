"""How the work is run: compiled loops, threads, progress and cancelling."""
