"""An invented language for the demo and the tests, written in the real formats."""
