"""The services' work in one process, with no broker."""
