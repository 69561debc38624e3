#pragma once

#include <random>
#include <string>
#include <vector>

#include "player.h"

class Minimax final : public Player {
public:
    explicit Minimax(std::vector<std::string> words);
    std::string getSecretWord() override { return secret; }
    std::string getGuess() override;
    void makeNewSecret() override;
    void processGuess(const std::string& word, int common, bool isSecret) override;
    void debug() override {}

private:
    std::vector<std::string> all, remaining;
    std::string secret;
    std::mt19937 engine{2024};
};
