"""One property, from listing to keys."""

from hdis_shared.agreement.reminders import open_deadlines, owed_reminders, reminders_on

__all__ = ["open_deadlines", "owed_reminders", "reminders_on"]
