#include <stdio.h>

int main(void) {
    char word[40];
    printf("Secret word: ");
    scanf("%39s", word);
    for (int i = 0; word[i]; i++)
        printf("_ ");
    for (int misses = 0; misses < 6; misses++)
        printf("\n%d misses. Guess a letter: ", misses);
    puts("\nThe seaman is drawn.");
    return 0;
}
