#include <iostream.h>
#include <fstream.h>
#include <iomanip.h>
#include <stdlib.h>
#include <assert.h>
#include "CPstring.h"
#include "vector.h"
#include "rando.h"
#include "danaplayer.h"

const int size = 26;            // letters in the alphabet
int count = 0;                  // guesses made by all players
int left = 0;                   // words left after the last answer
Vector<int> data(size, 0);      // scratch space for Common

static int Common(const string & a, const string & b)
// postcondition: returns # of letters that a and b share
{
    register int k;
    int total = 0;
    assert(a.length() == b.length());
    data.Fill(0);
    for (k = 0; k < Player::SIZE; k++) data[a[k] - 'a']++;
    for (k = 0; k < Player::SIZE; k++)
    {
        if (data[b[k] - 'a']-- > 0) total++;
    }
    return total;
}

DanaPlayer::DanaPlayer(const Vector<string> & dictionary, int numWords,
    const string & name)
  : myWords(dictionary), myLeft(dictionary), myCount(numWords), myName(name)
{
    makeNewSecret();
}

void DanaPlayer::makeNewSecret()
{
    RandGen gen;
    mySecret = myWords[gen.RandInt(myWords.Length())];
}

string DanaPlayer::getSecretWord()
{
    return mySecret;
}

string DanaPlayer::getGuess()
{
    count++;
    if (myCount == 0) return ALL_DONE;
    return myLeft[rand() % myCount];
}

void DanaPlayer::processGuess(const string & word, int common, bool isSecret)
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
    myLeft.SetSize(kept);
    left = kept;
}

void DanaPlayer::debug()
{
    cout << setw(6) << count << " guesses," << setw(6) << left << " words left" << endl;
}
