"""The lemmatizer that users train and run: all that lies around a system."""
