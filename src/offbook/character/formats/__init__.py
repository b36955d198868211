"""One small reader a format. Other apps' formats are put in V2 terms, then read as V2."""
