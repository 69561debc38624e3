# 王示例
# Project #4
# 2024年10月14日

import random

ALPHABET = "abcdefghijklmnopqrstuvwxyz"

def get_word() -> str:
    # 随机生成五个字母 (five random letters)
    w = ""
    for _ in range(5):
        w += random.choice(ALPHABET)
    return w

def get_guess() -> str:
    s = input("Your Guess: ")
    return s.lower()

def print_guess(value: str) -> None:
    print(value[0], value[1], value[2], value[3], value[4], sep="  ")

def get_diff(a, b):
    res = []
    for i in range(5):
        c = "r"
        for j in range(5):
            if b[i] == a[j]:
                c = "y"
        if b[i] == a[i]:
            c = "g"
        res.append(c)
    return res

def print_diff(res):
    keys = ["r", "y", "g"]
    pics = ["🔴", "🟡", "🟢"]
    s = ""
    for c in res:
        s += " " + pics[keys.index(c)]
    print(s[1:])

def play_turn(answer: str) -> bool:
    g = get_guess()
    print_guess(g)
    d = get_diff(answer, g)
    print_diff(d)
    if "r" in d or "y" in d:
        return False
    return True

def play_game() -> None:
    w = get_word()
    for t in range(6):
        print("\nTURN {}:".format(t + 1))
        if play_turn(w):
            print("you've won! it took {} turns".format(t + 1))
            break
    else:
        print("Out of turns, the word was: {}".format(w))
