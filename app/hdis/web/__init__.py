"""What every page shares: the server, the request, the templates and the menu."""
