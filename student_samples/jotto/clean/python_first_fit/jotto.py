import random

from player import Player


def in_common(a, b):
    letters = list(b)
    total = 0
    for letter in a:
        if letter in letters:
            letters.remove(letter)
            total += 1
    return total


class FirstFit(Player):
    def __init__(self, words):
        self.words = words
        self.makeNewSecret()

    def makeNewSecret(self):
        self.secret = random.choice(self.words)

    def getSecretWord(self):
        return self.secret

    def getGuess(self):
        if len(self.words) == 0:
            return Player.ALL_DONE
        return self.words[0]

    def processGuess(self, word, common, isSecret):
        self.words.remove(word)
        self.words[:] = [w for w in self.words if in_common(w, word) == common]
        self.debug()

    def debug(self):
        print(len(self.words), "words left")


def jFactory(dictionary, numWords, name):
    return FirstFit(dictionary)


print("jotto player loaded")
