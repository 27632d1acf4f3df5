from datetime import datetime


def returned_at(message):
    """A dock reports a return as 'BICYCLE,SECONDS_SINCE_1970'."""
    return datetime.utcfromtimestamp(int(message.split(",")[1]))
