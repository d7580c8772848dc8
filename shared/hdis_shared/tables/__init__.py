"""Files as people save them, read into rows, numbers and dates, within limits on size."""
