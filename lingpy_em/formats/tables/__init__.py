"""From a text file or a workbook to rows and columns of text, and back."""
