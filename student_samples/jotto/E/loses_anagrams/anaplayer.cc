#include <stdio.h>
#include <stdlib.h>
#include "anaplayer.h"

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

AnaPlayer::AnaPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    makeNewSecret();
}

void AnaPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string AnaPlayer::getSecretWord()
{
    return mySecret;
}

string AnaPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void AnaPlayer::processGuess(const string & word, int common, bool isSecret)
{
    if (common == SIZE)
    {
        myLeft[0] = word;
        myCount = 1;
        return;
    }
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

void AnaPlayer::debug()
{
    printf("%d words left\n", myCount);
}
