# Ann Example
# Project #4
# 10/14/2026


def get_word():
    pass


def get_guess():
    pass


def print_guess(value):
    pass


def get_diff(a, b):
    pass


def print_diff(diff):
    pass


def play_turn(answer):
    pass


def play_game():
    pass
