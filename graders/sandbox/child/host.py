"""Runs one job of a Python submission, and reports on a side channel, one JSON object a line."""

import atexit
import json
import marshal
import os
import sys
import time
from collections.abc import Iterator
from types import FrameType, ModuleType, TracebackType
from typing import Any, NoReturn

from graders.sandbox.child import console
from graders.sandbox.child.calls import Caller, WouldReadError
from graders.sandbox.child.luck import Luck
from graders.sandbox.child.stopwatch import Stopwatch
from graders.sandbox.child.values import encode
from graders.sandbox.child.wire import receive

_MOST_FRAMES = 12
# Repeating a call stops early, after this much CPU time, if the function is slow.
_MOST_REPEATING = 3.0
_LONG_DEAL = 20
_exit, _write, _dumps = os._exit, os.write, json.JSONEncoder(check_circular=False).encode


class Host:
    """Made once, before any fork: each page that a child writes to must first be copied."""

    def __init__(self, channel: int, use_thread: bool) -> None:
        self._channel = channel
        self._loading = False
        self._luck = Luck()
        self._stopwatch = Stopwatch(self._locate, self._stuck, use_thread)
        self._screen = console.Screen(self._locate, self._stopwatch.flooded)
        console.install(self._screen, console.Keyboard(self._before_input, self._after_input))

    def run(self, job: dict[str, Any]) -> NoReturn:
        self._job, self._process, self._folder = job, os.getpid(), os.getcwd() + os.sep
        self._own_files = {name: name for name in job["sources"]}
        for name in job["sources"]:
            self._own_files[self._folder + name.replace("/", os.sep)] = name
        self._module = ModuleType(job["module"])
        self._caller = Caller(vars(self._module), job)
        self._furnish()
        try:
            ending = {"how": "finished", **self._perform()}
        except SystemExit as stop:
            ending = {"how": "finished", "exited": True, "frames": self._trail(stop.__traceback__)}
            if not isinstance(stop.code, int | None):
                print(stop.code, file=self._screen)
        except BaseException as error:
            self._end(self._describe(error))
        self._tidy_up()
        self._end(ending)

    def _furnish(self) -> None:
        """Make the process look as if `python file.py` had just started it."""
        for name in self._job["modules"]:
            for loaded in [each for each in sys.modules if each.partition(".")[0] == name]:
                del sys.modules[loaded]
        sys.path.insert(0, self._folder[:-1])
        sys.argv = [self._job["file"], *self._job["args"]]
        self._module.__file__ = self._folder + self._job["file"]
        sys.modules[self._module.__name__] = self._module
        self._screen.most = self._job["output"]
        self._luck.begin(self._job["seed"])
        self._stopwatch.begin(self._job["cpu"], self._job["loops"])

    def _perform(self) -> dict[str, object]:
        names = vars(self._module)
        self._loading = self._screen.muted = self._job["module"] != "__main__"
        exec(marshal.loads(self._job["code"]), names)
        self._loading = self._screen.muted = False
        if not self._job["call"]:
            functions = [name for name, value in names.items() if callable(value)]
            return {"functions": functions, "chatter": self._screen.printed_while_muted}
        call = self._caller.prepare()
        if not self._job["repeat"]:
            return {"returned": encode(call()), "changed": self._caller.changed}
        results: list[object] = []
        deadline = time.process_time() + _MOST_REPEATING
        while len(results) < self._job["repeat"] and time.process_time() < deadline:
            try:
                results.append(call())
            except LookupError:
                # A function that deals each of its values only once must run out in the end.
                if len(results) < _LONG_DEAL or len(set(map(repr, results))) < len(results):
                    raise
                break
            # What one call prints is enough to show.
            self._screen.silence()
            self._after_input()
        return {"returned": encode(results)}

    def _tidy_up(self) -> None:
        """As Python does on exit: wait for threads, run `atexit`, flush the files left open."""
        if threading := sys.modules.get("threading"):
            threading._shutdown()
        atexit._run_exitfuncs()
        if self._job["flush_files"]:
            import gc
            import io

            for each in gc.get_objects():
                if isinstance(each, io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
                    try:
                        each.flush()
                    except (OSError, ValueError):
                        continue

    def _before_input(self, hidden: bool) -> None:
        if self._loading:
            self._end({"how": "waiting", "frames": self._stack()})
        if self._caller.in_given_function:
            raise WouldReadError
        self._send({"wait": self._locate(sys._getframe()), "hidden": hidden})

    def _after_input(self) -> None:
        self._caller.input_was_read()
        self._luck.advance()
        self._stopwatch.restart()

    def _stuck(self, how: str, loop: list[object] | None) -> NoReturn:
        self._end({"how": how, "frames": [loop] if loop else []})

    def _end(self, ending: dict[str, object]) -> NoReturn:
        if os.getpid() == self._process:  # Not in a copy that the program forked.
            self._send({"end": ending})
        _exit(0)

    def _send(self, message: dict[str, object]) -> None:
        message.update(origins=self._screen.take_origins(), given_used=self._caller.given_used)
        data = _dumps(message).encode() + b"\n"
        while data:
            data = data[_write(self._channel, data) :]

    def _locate(self, frame: FrameType | None) -> list[object] | None:
        """The nearest frame that is the student's."""
        while frame:
            if name := self._own_files.get(frame.f_code.co_filename):
                return [name, frame.f_lineno or 1, frame.f_code.co_name]
            frame = frame.f_back
        return None

    def _stack(self) -> list[list[object]]:
        def outward(frame: FrameType | None) -> Iterator[tuple[FrameType, int]]:
            while frame:
                yield frame, frame.f_lineno
                frame = frame.f_back

        return self._own_frames(list(outward(sys._getframe()))[::-1])

    def _trail(self, trail: TracebackType | None) -> list[list[object]]:
        frames = []
        while trail:
            frames.append((trail.tb_frame, trail.tb_lineno))
            trail = trail.tb_next
        return self._own_frames(frames)

    def _own_frames(self, frames: list[tuple[FrameType, int]]) -> list[list[object]]:
        """Outermost first. Each line is listed once, which keeps deep recursion short."""
        own = dict.fromkeys(
            (self._own_files[frame.f_code.co_filename], line or 1, frame.f_code.co_name)
            for frame, line in frames
            if frame.f_code.co_filename in self._own_files
        )
        listed: list[list[object]] = [list(frame) for frame in own]
        return listed[:1] + listed[1:][-_MOST_FRAMES:]

    def _describe(self, error: BaseException) -> dict[str, object]:
        try:
            message = str(error)[:2000]
        except Exception:
            message = ""
        return {
            "how": "raised",
            "errors": [kind.__name__ for kind in type(error).__mro__[:-1]],
            "message": message.replace(self._folder, ""),
            "frames": self._trail(error.__traceback__),
        }


def main_without_fork() -> NoReturn:
    """The portable start: the job comes on standard input, and standard error is the channel."""
    channel = os.dup(2)
    os.dup2(1, 2)
    Host(channel, use_thread=True).run(receive(0))
