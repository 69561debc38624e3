import java.util.Random;
import java.util.Scanner;

/** NumGuess: find the secret number in as few tries as possible. */
public final class NumGuess {
    private static final int MIN_LIMIT = 10;
    private static final Scanner INPUT = new Scanner(System.in);
    private static final Random RANDOM = new Random();

    private NumGuess() {}

    /** Greets the player, then plays rounds until they stop. */
    public static void main(String[] args) {
        System.out.println("Welcome to NumGuess Java version!\n");
        String name = ask("Enter your name: ");
        if (name.isEmpty()) {
            name = "Player";
        }
        int limit = askLimit(name);
        do {
            int tries = playRound(limit);
            String count = tries + (tries == 1 ? " try" : " tries");
            System.out.println("\nWell done " + name + ", you guessed my number from " + count + "!");
            System.out.println(closingMessage(tries, limit));
        } while (ask("Play again [y/N]? ").equalsIgnoreCase("y"));
        System.out.println("\nOkay, bye.");
    }

    /** Shows a prompt and returns the trimmed answer. Exits at end of input. */
    private static String ask(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        if (!INPUT.hasNextLine()) {
            System.exit(0);
        }
        return INPUT.nextLine().trim();
    }

    /** Asks for the upper limit. Anything too small or not a number means MIN_LIMIT. */
    private static int askLimit(String name) {
        String answer = ask("\nWelcome " + name + ", enter upper limit: ");
        try {
            return Math.max(Integer.parseInt(answer), MIN_LIMIT);
        } catch (NumberFormatException e) {
            return MIN_LIMIT;
        }
    }

    /** Asks until the player gives a number from 1 to limit. */
    private static int askGuess(int limit) {
        while (true) {
            try {
                int guess = Integer.parseInt(ask("Guess: "));
                if (guess >= 1 && guess <= limit) {
                    return guess;
                }
                System.out.println("Out of range.");
            } catch (NumberFormatException e) {
                System.out.println("That's just plain wrong.");
            }
        }
    }

    /** Plays one round and returns the number of tries it took. */
    private static int playRound(int limit) {
        int number = RANDOM.nextInt(limit) + 1;
        System.out.println("\nGuess my number between 1 and " + limit + "!\n");
        for (int tries = 1; ; tries++) {
            int guess = askGuess(limit);
            if (guess == number) {
                return tries;
            }
            System.out.println(guess < number ? "Too low!" : "Too high!");
        }
    }

    /** Rates a round against the most tries that a binary search needs. */
    private static String closingMessage(int tries, int limit) {
        int maximum = Integer.SIZE - Integer.numberOfLeadingZeros(limit); // floor(log2(limit)) + 1
        if (tries == 1) {
            return "You're one lucky bastard!";
        }
        if (tries > limit) {
            return "I find your lack of skill disturbing!";
        }
        if (tries < maximum) {
            return "You are the master of this game!";
        }
        if (tries == maximum) {
            return "You are a machine!";
        }
        if (tries * 10 <= maximum * 11) {
            return "Very good result!";
        }
        return "Try harder, you can do better!";
    }
}
