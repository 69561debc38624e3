#include <stdio.h>
#include <stdlib.h>
#include "valplayer.h"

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

ValPlayer::ValPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    makeNewSecret();
}

void ValPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string ValPlayer::getSecretWord()
{
    return mySecret;
}

string ValPlayer::getGuess()
{
    if (myCount == myWords.Length()) return "aeiou";
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void ValPlayer::processGuess(const string & word, int common, bool isSecret)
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

void ValPlayer::debug()
{
    printf("%d words left\n", myCount);
}
