"""What the records show: differences with their intervals, and verdicts on the paper's claims."""
