#include <iostream.h>
#include <stdio.h>
#include <stdlib.h>
#include "loudplayer.h"

struct Banner
{
    Banner() { cout << "@ LoudPlayer is starting" << endl; }
} banner;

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

LoudPlayer::LoudPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    makeNewSecret();
}

void LoudPlayer::makeNewSecret()
{
    mySecret = myWords[rand() % myWords.Length()];
}

string LoudPlayer::getSecretWord()
{
    return mySecret;
}

string LoudPlayer::getGuess()
{
    string pick = myCount == 0 ? ALL_DONE : myLeft[rand() % myCount];
    cerr << "@ guess might be " << pick << endl;
    cout << "press return to go on";
    cin.get();
    return pick;
}

void LoudPlayer::processGuess(const string & word, int common, bool isSecret)
{
    int kept = 0;
    for (int k = 0; k < myCount; k++)
    {
        printf("@ checking %s against %s\n", myLeft[k].c_str(), word.c_str());
        if (myLeft[k] != word && Common(word, myLeft[k]) == common)
        {
            myLeft[kept] = myLeft[k];
            kept++;
        }
    }
    myCount = kept;
    debug();
}

void LoudPlayer::debug()
{
    printf("%d words left\n", myCount);
}
