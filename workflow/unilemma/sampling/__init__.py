"""From a condition to its training examples."""
