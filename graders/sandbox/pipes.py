"""A program on three pipes, as in `program < input > output 2> errors`."""

import os
import select
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress

from graders.sandbox.channel import Message
from graders.sandbox.forked import ForkedProgram
from graders.sandbox.launch import Pause
from graders.sandbox.watchdog import INTERVAL, Watchdog

_CHUNK = 1 << 16


def run_on_pipes(start: Callable[[Sequence[int]], ForkedProgram], data: bytes) -> Pause:
    """Feeding and reading take turns, so a program may stream its input or read it all first."""
    with ExitStack() as stack:
        their_input, feed = os.pipe()
        feeder = stack.enter_context(closing(_Feeder(feed, data)))
        (output, their_output), (errors, their_errors) = os.pipe(), os.pipe()
        for ours in (output, errors):
            stack.callback(os.close, ours)
        theirs = (their_input, their_output, their_errors)
        try:
            feeder.feed()
            program = stack.enter_context(closing(start(theirs)))
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        return _Reader(program, output, errors).read_to_end(feeder)


class _Feeder:
    """Writes the input as fast as it is taken, and then ends it."""

    def __init__(self, descriptor: int, data: bytes) -> None:
        os.set_blocking(descriptor, False)
        self.open = [descriptor]
        self._rest = memoryview(data)

    def feed(self) -> None:
        try:
            self._rest = self._rest[os.write(self.open[0], self._rest[:_CHUNK]) :]
        except BlockingIOError:
            return
        except BrokenPipeError:  # A program need not read all that it is given.
            self._rest = self._rest[:0]
        if not self._rest:
            self.close()

    def close(self) -> None:
        if self.open:
            os.close(self.open.pop())


class _Reader:
    def __init__(self, program: ForkedProgram, output: int, errors: int) -> None:
        self._program = program
        self._watchdog = Watchdog(program.launch, program.family)
        self._output, self._errors = bytearray(), bytearray()
        self._open = {output: self._output, errors: self._errors}

    def read_to_end(self, feeder: _Feeder) -> Pause:
        message = self._await_end(feeder)
        ended_unannounced = message is None
        self._program.stop()
        self._drain()
        output, errors = bytes(self._output), bytes(self._errors)
        if not (message and message.breaks_limit) and (
            ending := self._watchdog.check_at_end(len(output), len(errors))
        ):
            return Pause(output, Message(ending=ending), errors=errors)
        status = self._program.status if ended_unannounced else None
        return Pause(output, message or Message(), status, errors)

    def _await_end(self, feeder: _Feeder) -> Message | None:
        """The message that ends the run, or None if the program ended without one."""
        program = self._program
        while True:
            if (message := program.inbox.take()) and message.ending:
                return message
            sources = [*self._open, *program.events]
            ready, has_room, _ = select.select(sources, feeder.open, [], INTERVAL)
            if has_room:
                feeder.feed()
            if program.channel.fileno() in ready:
                program.listen()
            elif program.events[0] in ready:
                return None
            for descriptor in self._open.keys() & ready:
                self._read(descriptor)
            if ending := self._watchdog.check(len(self._output), len(self._errors)):
                return Message(ending=ending)

    def _read(self, descriptor: int) -> None:
        if data := os.read(descriptor, _CHUNK):
            self._open[descriptor] += data
        else:
            del self._open[descriptor]

    def _drain(self) -> None:
        """What the pipes still hold. Without a sandbox, a stray process may keep one open."""
        for descriptor in list(self._open):
            os.set_blocking(descriptor, False)
            with suppress(BlockingIOError):
                while descriptor in self._open and not self._watchdog.check_output(
                    len(self._output), len(self._errors)
                ):
                    self._read(descriptor)
