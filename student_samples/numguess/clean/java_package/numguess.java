package edu.example.games;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class GuessingGame {
    private static final BufferedReader IN = new BufferedReader(new InputStreamReader(System.in));

    public static void main(String[] args) throws IOException {
        System.out.println("Welcome to NumGuess Java version!\n");
        String name = ask("Enter your name: ");
        if (name.isEmpty()) {
            name = "Player";
        }
        String text = ask("\nWelcome " + name + ", enter upper limit: ");
        int limit = Math.max(10, Rules.parse(text).orElse(10));
        do {
            int tries = play(limit);
            System.out.println("\nWell done " + name + ", you guessed my number from " + tries
                    + (tries == 1 ? " try!" : " tries!"));
            System.out.println(Rules.verdict(tries, limit));
        } while ("y".equalsIgnoreCase(ask("Play again [y/N]? ")));
        System.out.println("\nOkay, bye.");
    }

    private static int play(int limit) throws IOException {
        int number = (int) (Math.random() * limit) + 1;
        int tries = 0;
        System.out.println("\nGuess my number between 1 and " + limit + "!\n");
        while (true) {
            String text = ask("Guess: ");
            if (!Rules.parse(text).isPresent()) {
                System.out.println("That's just plain wrong.");
                continue;
            }
            int guess = Integer.parseInt(text);
            if (guess < 1 || guess > limit) {
                System.out.println("Out of range.");
                continue;
            }
            tries++;
            if (guess == number) {
                return tries;
            }
            System.out.println(guess < number ? "Too low!" : "Too high!");
        }
    }

    private static String ask(String prompt) throws IOException {
        System.out.print(prompt);
        String line = IN.readLine();
        if (line == null) {
            System.exit(0);
        }
        return line.trim();
    }
}
