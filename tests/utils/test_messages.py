import pickle

from id3tree.utils.messages import Message


def test_only_the_template_is_respelt():
    inner = Message("Set {option.na}, not {given!r}.", given="{option.na} `na`")
    outer = Message("{column}: {inner}", "Use pandas.", column="na", inner=inner)
    assert outer == "na: Set `na`, not '{option.na} `na`'. Use pandas."
    assert outer.spelt("--{}".format) == "na: Set --na, not '{option.na} `na`'."


def test_an_error_survives_the_trip_from_another_process():
    error = ValueError(Message("Got {value}.", value="{braces}"))
    assert str(pickle.loads(pickle.dumps(error))) == "Got {braces}."
