import math

CENTS_PER_LATE_HOUR = 250


def late_fee(loan, returned):
    hours = (returned - loan.due).total_seconds() / 3600
    return max(0, math.ceil(hours)) * CENTS_PER_LATE_HOUR
