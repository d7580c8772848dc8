"""What an agreement to buy one home makes due, and when. The journey and notify services both read it."""
