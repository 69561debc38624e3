// Plays a student's C++ player for a referee in another process, which alone knows the secret.
// driver.py speaks the same protocol: one command a line, one answer a line.
//
//   new        @ secret WORD   a new player has chosen its secret
//   guess      @ guess WORD
//   common N   @ guess WORD    the last guess had N letters in common; here is the next
//   found      @ ok            the last guess was the secret
//   quit                       exits with 0, as does the end of input
//
// Anything else, or a command out of turn, is answered by "@ error ...". The prompt "> " follows
// each answer: the grader types at once at a prompt that it knows, and looks twice at any other.
//
// Only C's streams are used. <iostream> would slow every build, and a student's global variable
// named read, write, open or dup would replace that system call at link time.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <exception>
#include <string>

#include "crash.h"
#include "vector.h"

using std::string;

// A player.h in the submission is what the student's files see, and it may have gained a virtual
// function. Calls made through a different layout would land in the wrong functions.
#if __has_include("../player.h")
#include "../player.h"
#else
#include "player.h"
#endif

Player * jFactory(const Vector<string> & dictionary, int numWords, const string & name);

namespace
{
using jotto_support::crash;
using jotto_support::crashDescriptor;

const int WORD_LENGTH = 5;
const size_t LONGEST_WORD_SHOWN = 40;
const long ABANDONED_BYTES_LIMIT = 96L << 20;
const char RESTARTED[] = "JOTTO_DRIVER_RESTARTED";

FILE * commands;
FILE * answers;

int privateCopyOf(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 3); }

void explainSignal(int number)
{
    const char * cause = "Aborted: abort() was called, or the heap is damaged";
    if (number == SIGSEGV || number == SIGBUS)
        cause = "Segmentation fault: a bad pointer or array index, or endless recursion";
    if (number == SIGFPE) cause = "Arithmetic error: probably / or % by zero";
    if (number == SIGILL) cause = "Illegal instruction: a null pointer, or a missing return";
    if (!jotto_support::crashExplained) dprintf(crashDescriptor, "%s\n", cause);
    raise(number);
}

void explainException()
{
    if (!std::current_exception()) crash("Terminated: perhaps a pure virtual function was called");
    try
    {
        throw;
    }
    catch (const std::exception & error)
    {
        crash("Uncaught exception: %s", error.what());
    }
    catch (const string & text)
    {
        crash("Uncaught exception: %s", text.c_str());
    }
    catch (const char * text)
    {
        crash("Uncaught exception: %s", text);
    }
    catch (...)
    {
        crash("Uncaught exception");
    }
}

// The driver itself leaves through _exit, which skips this.
void explainExit() { dprintf(crashDescriptor, "The player called exit()\n"); }

void explainCrashes()
{
    // Endless recursion leaves no room on the ordinary stack for a handler.
    static char spareStack[1 << 16];
    stack_t stack = {};
    stack.ss_sp = spareStack;
    stack.ss_size = sizeof spareStack;
    sigaltstack(&stack, nullptr);

    struct sigaction action = {};
    action.sa_handler = explainSignal;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        sigaction(number, &action, nullptr);

    std::set_terminate(explainException);
    atexit(explainExit);
}

// The earliest priority, because the constructors of a student's globals may print or read.
__attribute__((constructor(101))) void takeOverTerminal()
{
    commands = fdopen(privateCopyOf(STDIN_FILENO), "r");
    answers = fdopen(privateCopyOf(STDOUT_FILENO), "w");
    crashDescriptor = privateCopyOf(STDERR_FILENO);
    FILE * nowhere = fopen("/dev/null", "r+");
    if (!commands || !answers || !nowhere) crash("driver: cannot set up the standard streams");
    // Commands that were read ahead would be lost in a restart.
    setvbuf(commands, nullptr, _IONBF, 0);
    for (int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        dup2(fileno(nowhere), descriptor);
    fclose(nowhere);
    explainCrashes();
}

// Zero on a system that does not say.
long bytesInUse()
{
    long pages = 0;
    if (FILE * status = fopen("/proc/self/statm", "r"))
    {
        if (fscanf(status, "%ld", &pages) != 1) pages = 0;
        fclose(status);
    }
    return pages * sysconf(_SC_PAGESIZE);
}

// Replaces this process with a fresh one, which begins by answering the pending `new`.
// If that is refused, play simply goes on in this one.
void restart()
{
    int nowhere = privateCopyOf(STDIN_FILENO);
    dup2(fileno(commands), STDIN_FILENO);
    dup2(fileno(answers), STDOUT_FILENO);
    dup2(crashDescriptor, STDERR_FILENO);
    setenv(RESTARTED, "1", 1);
    execl("/proc/self/exe", "jotto", static_cast<char *>(nullptr));
    for (int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, descriptor);
}

Vector<string> readDictionary()
{
    FILE * file = fopen("words.txt", "r");
    if (!file) crash("driver: cannot read words.txt");
    Vector<string> words;
    for (char word[64]; fscanf(file, "%63s", word) == 1;) words.push_back(word);
    fclose(file);
    return words;
}

// One run of visible ASCII, so that no word can pass for a second word or a second line.
string escaped(const string & word)
{
    if (word.empty()) return "\"\"";
    string shown;
    for (unsigned char letter : word.substr(0, LONGEST_WORD_SHOWN))
    {
        bool plain = letter > ' ' && letter <= '~' && letter != '\\';
        char piece[8];
        snprintf(piece, sizeof piece, plain ? "%c" : "\\x%02x", letter);
        shown += piece;
    }
    return shown;
}

class Table
{
  public:
    string answer(const string & command)
    {
        if (command == "new") return newGame();
        if (myPlayer && command == "guess") return nextGuess();
        if (myHasGuessed && command == "found")
        {
            myPlayer->processGuess(string(myLastGuess), WORD_LENGTH, true);
            return "ok";
        }
        int common;
        char extra;
        if (myHasGuessed && sscanf(command.c_str(), "common %d %c", &common, &extra) == 1)
        {
            myPlayer->processGuess(string(myLastGuess), common, false);
            return nextGuess();
        }
        return "error unexpected command " + escaped(command);
    }

  private:
    string newGame()
    {
        limitAbandonedMemory();
        // Undoes any damage by the last player, at the same address in case a static points there.
        myLentDictionary = myDictionary;
        myLentName = "player";
        myHasGuessed = false;
        myPlayer = jFactory(myLentDictionary, myLentDictionary.Length(), myLentName);
        if (!myPlayer) crash("jFactory returned a null pointer");
        myPlayer->makeNewSecret();
        return "secret " + escaped(myPlayer->getSecretWord());
    }

    string nextGuess()
    {
        myLastGuess = myPlayer->getGuess();
        myHasGuessed = true;
        return "guess " + escaped(myLastGuess);
    }

    // Players are never deleted: the handout's code ran no destructor, so a faulty one must cost
    // nothing. When they have piled up we restart instead. The first game's memory is not counted,
    // because a cache in statics would only be built again.
    void limitAbandonedMemory()
    {
        if (!myPlayer) return;
        long bytes = bytesInUse();
        if (myBaselineBytes == 0) myBaselineBytes = bytes;
        if (bytes - myBaselineBytes <= ABANDONED_BYTES_LIMIT) return;
        restart();
        myBaselineBytes = bytes;
    }

    const Vector<string> myDictionary = readDictionary();
    Vector<string> myLentDictionary;
    string myLentName;
    Player * myPlayer = nullptr;
    string myLastGuess;
    bool myHasGuessed = false;
    long myBaselineBytes = 0;
};

string readCommand()
{
    char line[256];
    if (!fgets(line, sizeof line, commands)) return "quit";
    return string(line, strcspn(line, "\r\n"));
}

[[noreturn]] void serve()
{
    Table table;
    string command = getenv(RESTARTED) ? "new" : readCommand();
    for (; command != "quit"; command = readCommand())
    {
        fprintf(answers, "@ %s\n> ", table.answer(command).c_str());
        fflush(answers);
    }
    // Not exit, which would run the destructors of the student's globals.
    _exit(0);
}
}

// glibc's assert would write its message to the standard error that we discard.
extern "C" void __assert_fail(const char * condition, const char * file, unsigned line,
                              const char *) noexcept
{
    crash("%s:%u: assert(%s) failed", file, line, condition);
}

// The handout asks for a test program, so a submission may have a main. Ours gives way to it at
// link time, and then plays before it can start. This file is linked last, so by then the
// student's globals are built.
extern "C" int jottoDriverMain() { serve(); }

int main() __attribute__((weak, alias("jottoDriverMain")));

__attribute__((constructor)) static void forestallStudentMain()
{
    int (*volatile linkedMain)() = main;
    if (linkedMain != jottoDriverMain) serve();
}
