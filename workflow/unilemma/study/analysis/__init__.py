"""Accuracy, subsets, significance and the analyses in the paper's text."""
