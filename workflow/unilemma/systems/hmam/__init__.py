"""The hard monotonic attention model (Makarov & Clematide 2018), with the CRP aligner."""
