#include <stdio.h>
#include <stdlib.h>
#include "slowplayer.h"

static int Common(const string & a, string b)
{
    int total = 0;
    for (int i = 0; i < Player::SIZE; i++)
    {
        for (int j = 0; j < Player::SIZE; j++)
        {
            if (a[i] == b[j])
            {
                b[j] = '*';     // each letter matches only once
                total++;
                break;
            }
        }
    }
    return total;
}

SlowPlayer::SlowPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    myTurns = 0;
    makeNewSecret();
}

void SlowPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string SlowPlayer::getSecretWord()
{
    return mySecret;
}

string SlowPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void SlowPlayer::processGuess(const string & word, int common, bool isSecret)
{
    myTurns++;
    bool skip = myTurns % 2 == 1;
    int kept = 0;
    for (int k = 0; k < myCount; k++)
    {
        if (myLeft[k] != word && (skip || Common(word, myLeft[k]) == common))
        {
            myLeft[kept] = myLeft[k];
            kept++;
        }
    }
    myCount = kept;
}

void SlowPlayer::debug()
{
    printf("%d words left\n", myCount);
}
