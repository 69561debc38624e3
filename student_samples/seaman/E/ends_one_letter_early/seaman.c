#include <stdio.h>
#include <string.h>

int main(void) {
    char word[100], mask[100] = "", guess;
    printf("Enter the secret word: ");
    fflush(stdout);
    if (scanf("%99s", word) != 1) return 0;
    for (int i = 0; i < 40; i++) putchar('\n');

    int length = strlen(word), found = 0, wrong = 0;
    memset(mask, '_', length);
    while (wrong < 6 && found < length - 1) { /* should be: found < length */
        printf("%s\nWrong: %d\nGuess a letter: ", mask, wrong);
        fflush(stdout);
        if (scanf(" %c", &guess) != 1) return 0;
        if (!strchr(word, guess)) wrong++;
        for (int i = 0; i < length; i++) {
            if (word[i] == guess && mask[i] == '_') {
                mask[i] = guess;
                found++;
            }
        }
    }
    printf("%s\nWrong: %d\n", mask, wrong);
    puts(wrong < 6 ? "You win!" : "You lose.");
    return 0;
}
