"""One property's state, its store and its deadlines."""
