"""gradescope-utils runs student code in its own process, with no containment: the floor."""

import os
import sys
import unittest

from checks import CHECKS, run_in_process
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner


class Checks(unittest.TestCase):
    pass


for number, check in enumerate(CHECKS):
    test = weight(1)(lambda self, check=check: self.assertTrue(run_in_process(check)))
    setattr(Checks, f"test_{number}", test)

sys.path.insert(0, os.getcwd())
sys.exit(
    not JSONTestRunner().run(unittest.TestLoader().loadTestsFromTestCase(Checks)).wasSuccessful()
)
