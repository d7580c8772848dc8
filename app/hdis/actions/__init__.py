"""The use cases. Commands and the web page call these, and never a service."""
