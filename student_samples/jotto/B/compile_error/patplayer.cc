#include <stdio.h>
#include <stdlib.h>
#include "patplayer.h"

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

PatPlayer::PatPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    makeNewSecret();
}

void PatPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string PatPlayer::getSecretWord()
{
    return mySecret;
}

string PatPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void PatPlayer::processGuess(const string & word, int common, bool isSecret)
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
    myCount = numKept;
}

void PatPlayer::debug()
{
    printf("%d words left\n", myCount);
}
