from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass
class Loan:
    due: datetime

    def is_overdue(self):
        return datetime.utcnow() > self.due


def lend(hours):
    return Loan(due=datetime.utcnow() + timedelta(hours=hours))
