"""Reading treebanks, tables, dumps and text."""
