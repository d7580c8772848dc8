"""Canadian mortgage rules, and Ontario and Toronto taxes, as they stood on a given day."""
