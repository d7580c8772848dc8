"""Public events to people, through the channels that they chose."""

from hdis_services.notify.channels import ChannelBook
from hdis_services.notify.courier import Courier
from hdis_services.notify.routing import News
from hdis_services.notify.store import BUYERS_ROWS, NotificationStore
from hdis_services.notify.transport import Destination, check_url

__all__ = ["BUYERS_ROWS", "ChannelBook", "Courier", "Destination", "News", "NotificationStore", "check_url"]
