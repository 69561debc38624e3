#include "entropyplayer.h"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace
{
constexpr int LENGTH = 5;

// A tile is a letter and which copy of it this is, so "tooth" is t0 o0 o1 t1 h0. The letters two
// words have in common are then just the tiles they share.
using Tiles = std::array<unsigned short, LENGTH>;
constexpr int TILE_KINDS = 256 * LENGTH;

Tiles tilesOf(const string & word)
{
    Tiles tiles;
    for (int place = 0; place < LENGTH; place++)
    {
        int earlierCopies = 0;
        for (int earlier = 0; earlier < place; earlier++)
            earlierCopies += word[earlier] == word.at(place);
        tiles[place] = static_cast<unsigned char>(word.at(place)) * LENGTH + earlierCopies;
    }
    return tiles;
}

// One guess, laid out so that scoring it against a word takes five look-ups.
class Scorer
{
  public:
    explicit Scorer(const Tiles & guess)
    {
        for (int tile : guess) myHas[tile] = true;
    }

    int common(const Tiles & word) const
    {
        return myHas[word[0]] + myHas[word[1]] + myHas[word[2]] + myHas[word[3]] + myHas[word[4]];
    }

  private:
    std::array<bool, TILE_KINDS> myHas = {};
};
}

// What is known about one dictionary. It outlives a game, because the early choices are the
// costly ones and every game repeats them.
class Strategy
{
  public:
    static std::shared_ptr<Strategy> sharedFor(const Vector<string> & dictionary, int numWords)
    {
        static std::shared_ptr<Strategy> latest;
        std::vector<string> words(dictionary.begin(), dictionary.begin() + numWords);
        if (!latest || latest->myWords != words) latest = std::make_shared<Strategy>(words);
        return latest;
    }

    explicit Strategy(const std::vector<string> & words) : myWords(words), myBitsToSettle(1, 0.0)
    {
        for (const string & word : words)
        {
            myTiles.push_back(tilesOf(word));
            double groupSize = myTiles.size();
            myBitsToSettle.push_back(groupSize * std::log2(groupSize));
        }
    }

    int wordCount() const { return myWords.size(); }
    const string & word(int position) const { return myWords[position]; }
    const Tiles & tiles(int position) const { return myTiles[position]; }

    const string & bestGuess(const std::vector<int> & candidates)
    {
        auto [choice, isNew] = myChoices.try_emplace(candidates);
        if (isNew) choice->second = search(candidates);
        return myWords[choice->second];
    }

  private:
    int search(const std::vector<int> & candidates) const
    {
        // A chance to win at once only breaks ties: a larger bonus makes games longer on average.
        constexpr double BITS_FOR_A_WIN = 1e-6;

        std::vector<bool> isCandidate(myWords.size());
        for (int candidate : candidates) isCandidate[candidate] = true;

        int best = candidates.front();
        double fewestBits = INFINITY;
        for (int guess = 0; guess < wordCount(); guess++)
        {
            Scorer scorer(myTiles[guess]);
            std::array<int, LENGTH + 1> groupSizes = {};
            for (int candidate : candidates) groupSizes[scorer.common(myTiles[candidate])]++;

            double bits = 0;
            if (isCandidate[guess])
            {
                groupSizes[LENGTH]--;
                bits -= BITS_FOR_A_WIN;
            }
            for (int groupSize : groupSizes) bits += myBitsToSettle[groupSize];
            if (bits < fewestBits)
            {
                fewestBits = bits;
                best = guess;
            }
        }
        return best;
    }

    std::vector<string> myWords;
    std::vector<Tiles> myTiles;
    std::vector<double> myBitsToSettle;  // n log n for a group of n words that share an answer
    std::map<std::vector<int>, int> myChoices;
};

EntropyPlayer::EntropyPlayer(const Vector<string> & dictionary, int numWords, const string & name)
    : myStrategy(Strategy::sharedFor(dictionary, numWords)), myCandidates(numWords), myName(name)
{
    for (int position = 0; position < numWords; position++) myCandidates[position] = position;
    makeNewSecret();
}

string EntropyPlayer::getSecretWord() { return mySecret; }

void EntropyPlayer::makeNewSecret()
{
    mySecret = myStrategy->word(std::rand() % myStrategy->wordCount());
}

string EntropyPlayer::getGuess()
{
    return myCandidates.empty() ? ALL_DONE : myStrategy->bestGuess(myCandidates);
}

void EntropyPlayer::processGuess(const string & word, int common, bool isSecret)
{
    if (word == ALL_DONE) return;
    Scorer scorer(tilesOf(word));
    std::vector<int> fitting;
    for (int candidate : myCandidates)
    {
        if (scorer.common(myStrategy->tiles(candidate)) == common &&
            (myStrategy->word(candidate) == word) == isSecret)
        {
            fitting.push_back(candidate);
        }
    }
    myCandidates.swap(fitting);
}

void EntropyPlayer::debug()
{
    std::printf("%s: words still possible: %zu\n", myName.c_str(), myCandidates.size());
}
