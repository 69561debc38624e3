"""Comparing what a run did with what was expected: dialogues, values, files and endings.

Each gives `Observation`s, which say what was seen. Nothing here knows a kind of case or gives
advice. For dialogues, `dialogue.py` is the way in, and `differ.py` aligns and classifies lines.
"""
