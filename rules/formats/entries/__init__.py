"""The steps in reading an entry list: its cells, its rows and its columns."""
