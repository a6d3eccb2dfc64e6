import msgspec


class Record(msgspec.Struct, frozen=True):
    """An immutable value that can be stored and hashed. Times are seconds into the stored audio."""


class Span(Record, array_like=True, frozen=True):
    start_s: float
    end_s: float
