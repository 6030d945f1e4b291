"""The study behind the Snakefile: its config, its plan, its jobs and its records."""
