#include <stdio.h>
#include <stdlib.h>
#include "chrisplayer.h"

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

ChrisPlayer::ChrisPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(0), myName(name)
{
    makeNewSecret();
}

void ChrisPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string ChrisPlayer::getSecretWord()
{
    return mySecret;
}

string ChrisPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void ChrisPlayer::processGuess(const string & word, int common, bool isSecret)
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

void ChrisPlayer::debug()
{
    printf("%d words left\n", myCount);
}
