import time
import unittest

from rental.docks import returned_at
from rental.fees import late_fee
from rental.loans import lend


class RentalTest(unittest.TestCase):
    def test_a_new_loan_is_not_overdue(self):
        self.assertFalse(lend(hours=1).is_overdue())

    # Python refuses to subtract a naive time from an aware one, so a half-done migration fails here.
    def test_each_started_late_hour_is_charged(self):
        returned = returned_at(f"7,{int(time.time()) + 150 * 60}")
        self.assertEqual(500, late_fee(lend(hours=1), returned))
