"""The working shown: measures of gain, worksheets, and why a row gets its answer."""
