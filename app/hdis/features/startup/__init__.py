"""Starting the page at login, so that reminders are sent."""
