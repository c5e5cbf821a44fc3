"""The browser viewer: its static files, and the binary preview format that it draws."""
