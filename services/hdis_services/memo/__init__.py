"""Writes the weekly memo: one content model, rendered as Markdown, HTML and PDF."""
