"""The part of Python's pickle format that weights files use, read without calling anything.

`torch.load(weights_only=True)` runs no code either, but a kilobyte can make it fill the memory.
"""

import pickletools
from collections.abc import Callable, Iterable
from typing import IO, Any, NamedTuple

from nnlib.errors import InputError

MAX_VALUES = 100_000  # the largest brain, with its optimiser, needs about 4,500
MAX_DEPTH = 20
TOO_MUCH = "The file holds too much besides weights."
_CHARACTERS_IN_A_VALUE = 10
_LITERALS = {
    *("INT", "BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT", "NONE"),
    *("BINSTRING", "SHORT_BINSTRING", "BINUNICODE", "SHORT_BINUNICODE"),
}
_TUPLES = {"EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_HARMLESS_MODULES = "torch", "torch._utils", "torch.serialization"
_HARMLESS_NAMES = {
    *("collections OrderedDict", "collections Counter"),
    *("__builtin__ set", "__builtin__ complex", "_codecs encode"),
}


class Name(NamedTuple):
    """A class or function that a pickle mentions. It is never imported."""

    text: str


class Unpickler:
    """`call` and `stored` stand in for the pickle's function calls and its outside references."""

    def __init__(self, call: Callable[[Name, tuple], Any], stored: Callable[[tuple], Any]) -> None:
        self.call, self.stored, self.values = call, stored, 0

    def load(self, file: IO[bytes]) -> Any:
        stack: list[Any] = []
        marks: list[int] = []
        memo: dict[str, Any] = {}  # numbers as keys could be chosen to collide

        def pop(count: int) -> list[Any]:
            return [stack.pop() for _ in range(count)][::-1]

        for opcode, argument, _ in pickletools.genops(file):
            self._count(argument)
            marked = pickletools.markobject in opcode.stack_before
            items = pop(len(stack) - marks.pop()) if marked else []
            match opcode.name:
                case name if name in _LITERALS:
                    stack.append(argument)
                case name if name in _TUPLES:
                    stack.append(tuple(pop(_TUPLES[name])))
                case "NEWTRUE" | "NEWFALSE":
                    stack.append(opcode.name == "NEWTRUE")
                case "EMPTY_LIST":
                    stack.append([])
                case "EMPTY_DICT":
                    stack.append({})
                case "MARK":
                    marks.append(len(stack))
                case "TUPLE":
                    stack.append(tuple(items))
                case "APPEND" | "APPENDS":
                    items = items if marked else pop(1)
                    stack[-1].extend(items)
                case "SETITEM" | "SETITEMS":
                    items = items if marked else pop(2)
                    _fill(stack[-1], zip(items[::2], items[1::2], strict=True))
                case "BINPUT" | "LONG_BINPUT":
                    memo[str(argument)] = stack[-1]
                case "BINGET" | "LONG_BINGET":
                    stack.append(self._count(memo[str(argument)]))
                case "GLOBAL":
                    stack.append(_harmless(str(argument)))
                case "REDUCE":
                    stack.append(self._reduce(*pop(2)))
                case "BINPERSID":
                    stack.append(self.stored(stack.pop()))
                case "BUILD":  # attributes, such as a state dict's version numbers
                    stack.pop()
                case "PROTO" | "STOP":
                    pass
                case name:
                    raise ValueError(f"torch.save does not write {name}")
        return self._count(stack.pop())

    def _reduce(self, name: Name, arguments: tuple) -> Any:
        if name.text == "collections OrderedDict":  # Python 2 passes the items here
            return _fill({}, arguments[0] if arguments else ())
        return self.call(name, arguments)

    def _count(self, value: Any, depth: int = 0) -> Any:
        """Count each use of a value in full, since a list of lists can repeat one many times."""
        self.values += 1 + (len(value) // _CHARACTERS_IN_A_VALUE if isinstance(value, str) else 0)
        if self.values > MAX_VALUES or depth > MAX_DEPTH:
            raise InputError(TOO_MUCH)
        if isinstance(value, list | tuple | dict):
            for part in value.items() if isinstance(value, dict) else value:
                self._count(part, depth + 1)
        return value


def _fill(dictionary: dict, pairs: Iterable[Any]) -> dict:
    """Keys other than text are numbered, since hashing them can take for ever."""
    for key, value in pairs:
        dictionary.setdefault(key if isinstance(key, str) else len(dictionary), value)
    return dictionary


def _harmless(text: str) -> Name:
    if text not in _HARMLESS_NAMES and text.partition(" ")[0] not in _HARMLESS_MODULES:
        raise InputError(
            "The file holds Python objects as well as weights, so it is not safe to open."
        )
    return Name(text)
