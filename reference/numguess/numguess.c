/* NumGuess: find the secret number in as few tries as possible. */

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MIN_LIMIT = 10, LINE_SIZE = 256 };

/* Read one line without its newline, dropping what does not fit. Exits at end of input. */
static void read_line(char line[LINE_SIZE])
{
    size_t length = 0;
    int c;

    fflush(stdout);
    while ((c = getchar()) != '\n' && c != EOF) {
        if (length < LINE_SIZE - 1)
            line[length++] = (char)c;
    }
    if (c == EOF && length == 0)
        exit(EXIT_SUCCESS);
    line[length] = '\0';
}

/* Read one line and report whether it holds a whole number and nothing else. */
static bool read_number(long *value)
{
    char line[LINE_SIZE];
    char *end;

    read_line(line);
    *value = strtol(line, &end, 10);
    if (end == line)
        return false;
    while (isspace((unsigned char)*end))
        end++;
    return *end == '\0';
}

/* Ask until the player gives a number from 1 to limit. */
static long ask_guess(long limit)
{
    for (;;) {
        long guess;

        printf("Guess: ");
        if (!read_number(&guess))
            puts("That's just plain wrong.");
        else if (guess < 1 || guess > limit)
            puts("Out of range.");
        else
            return guess;
    }
}

/* Play one round and return the number of tries it took. */
static long play_round(long limit)
{
    long number = rand() % limit + 1;

    printf("\nGuess my number between 1 and %ld!\n\n", limit);
    for (long tries = 1;; tries++) {
        long guess = ask_guess(limit);

        if (guess == number)
            return tries;
        puts(guess < number ? "Too low!" : "Too high!");
    }
}

/* Rate a round against the most tries that a binary search needs. */
static const char *closing_message(long tries, long limit)
{
    long maximum = 0; /* floor(log2(limit)) + 1 */

    for (long rest = limit; rest > 0; rest /= 2)
        maximum++;

    if (tries == 1)
        return "You're one lucky bastard!";
    if (tries > limit)
        return "I find your lack of skill disturbing!";
    if (tries < maximum)
        return "You are the master of this game!";
    if (tries == maximum)
        return "You are a machine!";
    if (tries * 10 <= maximum * 11)
        return "Very good result!";
    return "Try harder, you can do better!";
}

int main(void)
{
    char name[LINE_SIZE];
    char answer[LINE_SIZE];
    long limit;

    srand((unsigned)time(NULL));
    printf("Welcome to NumGuess C version!\n\nEnter your name: ");
    read_line(name);
    if (name[0] == '\0')
        strcpy(name, "Player");

    printf("\nWelcome %s, enter upper limit: ", name);
    if (!read_number(&limit) || limit < MIN_LIMIT)
        limit = MIN_LIMIT;

    do {
        long tries = play_round(limit);

        printf("\nWell done %s, you guessed my number from %ld %s!\n", name, tries,
               tries == 1 ? "try" : "tries");
        puts(closing_message(tries, limit));
        printf("Play again [y/N]? ");
        read_line(answer);
    } while (strcmp(answer, "y") == 0 || strcmp(answer, "Y") == 0);

    puts("\nOkay, bye.");
    return EXIT_SUCCESS;
}
