#include <stdio.h>
#include <stdlib.h>
#include "samplayer.h"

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

SamPlayer::SamPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    makeNewSecret();
}

void SamPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string SamPlayer::getSecretWord()
{
    return mySecret;
}

string SamPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void SamPlayer::processGuess(const string & word, int common, bool isSecret)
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

void SamPlayer::debug()
{
    printf("%d words left\n", myCount);
}
