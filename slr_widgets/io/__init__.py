"""Reading and writing data files.

source          a path, bytes or pasted text -> text, or the sheets of a binary file
delimited, workbook, formats, frames      -> a Grid of raw cells
header, body    which rows are the table
columns         cells -> numbers, dates or text
table           chosen columns -> a Dataset, without the rows that `summaries` detects
reader          read_data and read_table
writing         a Dataset -> CSV
"""

from .options import AmbiguityError
from .reader import read_data, read_table
from .table import Table

__all__ = ["AmbiguityError", "Table", "read_data", "read_table"]
