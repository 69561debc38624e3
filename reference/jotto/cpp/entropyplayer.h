#ifndef ENTROPYPLAYER_H
#define ENTROPYPLAYER_H

#include <memory>
#include <vector>

#include "player.h"

class Strategy;

// Guesses the word whose answer says the most about the secret.
class EntropyPlayer : public Player
{
  public:
    EntropyPlayer(const Vector<string> & dictionary, int numWords, const string & name);

    string getSecretWord() override;
    string getGuess() override;
    void makeNewSecret() override;
    void processGuess(const string & word, int common, bool isSecret) override;
    void debug() override;

  private:
    std::shared_ptr<Strategy> myStrategy;
    std::vector<int> myCandidates;  // dictionary positions of the words that fit every answer
    string myName;
    string mySecret;
};

#endif
