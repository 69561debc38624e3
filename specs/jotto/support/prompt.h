// The course library's questions, which a test program modelled on the handout's calls.
#ifndef JOTTO_SUPPORT_PROMPT_H
#define JOTTO_SUPPORT_PROMPT_H

#include "crash.h"
#include "iostream.h"

inline string PromptString(const string & prompt)
{
    cout << prompt << flush;
    string answer;
    // Returning would leave the callers below asking for ever.
    if (!(cin >> answer)) jotto_support::crash("No input left to answer \"%s\"", prompt.c_str());
    return answer;
}

inline int PromptRange(const string & prompt, int low, int high)
{
    while (true)
    {
        string answer = PromptString(prompt);
        char * rest;
        long number = strtol(answer.c_str(), &rest, 10);
        if (*rest == '\0' && low <= number && number <= high) return int(number);
        cout << "Please type a number from " << low << " to " << high << "." << endl;
    }
}

inline bool PromptYesNo(const string & prompt)
{
    while (true)
    {
        char initial = PromptString(prompt)[0];
        if (initial == 'y' || initial == 'Y') return true;
        if (initial == 'n' || initial == 'N') return false;
        cout << "Please type yes or no." << endl;
    }
}

#endif
