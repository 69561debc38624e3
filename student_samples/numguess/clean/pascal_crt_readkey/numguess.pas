program NumGuess;

{$mode objfpc}{$H+}

uses
  Crt, Math, SysUtils;

function Ask(const Prompt: string): string;
begin
  Write(Prompt);
  Flush(Output);
  ReadLn(Result);
  Result := Trim(Result);
end;

function Play(Limit: Integer): Integer;
var
  Number, Guess: Integer;
begin
  Number := Random(Limit) + 1;
  Result := 0;
  WriteLn;
  WriteLn('Guess my number between 1 and ', Limit, '!');
  WriteLn;
  while True do
    if not TryStrToInt(Ask('Guess: '), Guess) then
      WriteLn('That''s just plain wrong.')
    else if not InRange(Guess, 1, Limit) then
      WriteLn('Out of range.')
    else
    begin
      Inc(Result);
      case CompareValue(Guess, Number) of
        LessThanValue: WriteLn('Too low!');
        GreaterThanValue: WriteLn('Too high!');
        EqualsValue: Exit;
      end;
    end;
end;

function Verdict(Tries, Limit: Integer): string;
var
  Maximum: Integer;
begin
  Maximum := BsrDWord(Limit) + 1;
  if Tries = 1 then
    Result := 'You''re one lucky bastard!'
  else if Tries > Limit then
    Result := 'I find your lack of skill disturbing!'
  else if Tries < Maximum then
    Result := 'You are the master of this game!'
  else if Tries = Maximum then
    Result := 'You are a machine!'
  else if Tries * 10 <= Maximum * 11 then
    Result := 'Very good result!'
  else
    Result := 'Try harder, you can do better!';
end;

const
  Noun: array[Boolean] of string = ('tries', 'try');

var
  Name: string;
  Key: Char;
  Limit, Tries: Integer;

begin
  Randomize;
  WriteLn('Welcome to NumGuess Pascal version!');
  WriteLn;
  Name := Ask('Enter your name: ');
  if Name = '' then
    Name := 'Player';
  WriteLn;
  Limit := Max(10, StrToIntDef(Ask('Welcome ' + Name + ', enter upper limit: '), 10));
  repeat
    Tries := Play(Limit);
    WriteLn;
    WriteLn('Well done ', Name, ', you guessed my number from ', Tries, ' ', Noun[Tries = 1], '!');
    WriteLn(Verdict(Tries, Limit));
    Write('Play again [y/N]? ');
    Key := ReadKey;
    WriteLn;
  until UpCase(Key) <> 'Y';
  WriteLn;
  WriteLn('Okay, bye.');
end.
