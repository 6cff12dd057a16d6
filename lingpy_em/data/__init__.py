"""A list's words (`Lexicon`), their cognate sets (`Analysis`), and a linguist's corrections."""
