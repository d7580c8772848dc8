"""Turns raw series into monthly summaries, each as it was judged at the time."""
