"""The report's tree made live. `session` answers the page, through `server` or `widget`."""
