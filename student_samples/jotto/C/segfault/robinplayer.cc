#include <stdio.h>
#include <stdlib.h>
#include "robinplayer.h"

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

RobinPlayer::RobinPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    myHistory = 0;
    makeNewSecret();
}

void RobinPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string RobinPlayer::getSecretWord()
{
    return mySecret;
}

string RobinPlayer::getGuess()
{
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void RobinPlayer::processGuess(const string & word, int common, bool isSecret)
{
    Node * last = myHistory;
    while (last->next != 0) last = last->next;
    last->next = new Node;
    last->next->word = word;
    last->next->next = 0;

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

void RobinPlayer::debug()
{
    printf("%d words left\n", myCount);
}
