"""Times, as the platforms write them."""

import re
from contextlib import suppress
from datetime import datetime

_FORMATS = (
    "%Y-%m-%d %H:%M:%S %z",  # Gradescope
    "%Y-%m-%d %H:%M:%S%z",
    "%Y-%m-%d-%H-%M-%S",  # Blackboard
    "%b %d %Y %I:%M %p",  # Brightspace
    "%B %d %Y %I:%M %p",
    "%d %b %Y %I:%M %p",
    "%d %B %Y %I:%M %p",
    "%A %d %B %Y %I:%M %p",  # Moodle
    "%A %d %B %Y %H:%M",
    "%A %B %d %Y %I:%M %p",
)


def read_time(text: str) -> datetime | None:
    """None if it is not one of theirs. A date that could be read two ways is never among them."""
    text = re.sub(r"(?<=\d)T(?=\d)", " ", re.sub(r"(?<=:\d\d)\.\d+", "", text))
    text = " ".join(re.sub("[,.]", " ", text).replace("Sept ", "Sep ").split())
    # Brightspace's `111 PM` is 1:11, which strptime would read as 11:01.
    text = re.sub(r" (\d{1,2})(\d\d) ([AP]M)$", r" \1:\2 \3", text)
    for form in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None
