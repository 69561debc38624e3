#include <stdio.h>
#include <stdlib.h>
#include "maxplayer.h"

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

MaxPlayer::MaxPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    myScores = new int[SIZE + 1]();
    makeNewSecret();
}

MaxPlayer::~MaxPlayer()
{
    for (int k = 0; k <= SIZE; k++) delete [] myScores;
}

void MaxPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string MaxPlayer::getSecretWord()
{
    return mySecret;
}

string MaxPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void MaxPlayer::processGuess(const string & word, int common, bool isSecret)
{
    myScores[common]++;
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

void MaxPlayer::debug()
{
    printf("%d words left\n", myCount);
}
