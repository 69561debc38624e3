program numguess;

{ Numbers are read with readln, which stops with a run-time error on anything else. }

var
  name, answer: string;
  limit, num, guess, tries, maximum: longint;

begin
  randomize;
  writeln('Welcome to NumGuess Pascal version!');
  writeln;
  write('Enter your name: ');
  readln(name);
  if name = '' then name := 'Player';
  writeln;
  write('Welcome ', name, ', enter upper limit: ');
  readln(limit);
  if limit < 10 then limit := 10;
  maximum := 1;
  while limit shr maximum > 0 do inc(maximum);

  repeat
    num := random(limit) + 1;
    tries := 0;
    writeln;
    writeln('Guess my number between 1 and ', limit, '!');
    writeln;
    repeat
      write('Guess: ');
      if eof then halt;
      readln(guess);
      if (guess < 1) or (guess > limit) then
        writeln('Out of range.')
      else
      begin
        inc(tries);
        if guess < num then writeln('Too low!');
        if guess > num then writeln('Too high!')
      end
    until guess = num;

    writeln;
    write('Well done ', name, ', you guessed my number from ', tries);
    if tries = 1 then writeln(' try!') else writeln(' tries!');
    if tries = 1 then writeln('You''re one lucky bastard!')
    else if tries > limit then writeln('I find your lack of skill disturbing!')
    else if tries < maximum then writeln('You are the master of this game!')
    else if tries = maximum then writeln('You are a machine!')
    else if tries * 10 <= maximum * 11 then writeln('Very good result!')
    else writeln('Try harder, you can do better!');
    write('Play again [y/N]? ');
    readln(answer)
  until (answer <> 'y') and (answer <> 'Y');
  writeln;
  writeln('Okay, bye.')
end.
