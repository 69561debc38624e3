#include <stdio.h>
#include <stdlib.h>
#include "terryplayer.h"

static int Common(const string & a, const string & b)
{
    int total = 0;
    for (char letter = 'a'; letter <= 'z'; letter++)
    {
        if (a.find(letter) != string::npos && b.find(letter) != string::npos) total++;
    }
    return total;
}

TerryPlayer::TerryPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    makeNewSecret();
}

void TerryPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string TerryPlayer::getSecretWord()
{
    return mySecret;
}

string TerryPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void TerryPlayer::processGuess(const string & word, int common, bool isSecret)
{
    int kept = 0;
    for (int k = 0; k < myCount; k++)
    {
        if (myLeft[k] != word && Common(word, myLeft[k]) == common)
        {
            myLeft[kept] = myLeft[k];
            kept++;
        }
    }
    myCount = kept;
}

void TerryPlayer::debug()
{
    printf("%d words left\n", myCount);
}
