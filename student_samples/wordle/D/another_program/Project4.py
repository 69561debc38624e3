# Ann Example
# Project #4
# 10/14/2026


def area(width, height):
    return width * height
