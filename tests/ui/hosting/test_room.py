import pytest

from nnlib.ui.hosting.room import BUSY_BYTES, Full, Keep, Room


class Viewer:
    """Has the last thing that it brought on screen, and the rest for Undo."""

    def __init__(self, room):
        self.room, self.things, self.cycle = room, {}, self
        room.watch(self)

    def bring(self, when, size, key=None):
        self.things[when] = self.room.hold(None, key or when, size)

    def keeps(self):
        return [
            Keep(
                when,
                [held.key],
                None if when == max(self.things) else lambda at=when: self.things.pop(at) and None,
            )
            for when, held in self.things.items()
        ]


def test_a_full_room_refuses_large_things_and_still_takes_small_ones():
    room = Room(1_600)
    held = [room.hold("a", 1, 1_000), room.hold("b", 2, 500)]
    with pytest.raises(Full, match="server is full"):
        room.hold("c", 3, 5)
    held += [room.hold("d", key, 4) for key in range(4, 29)]
    with pytest.raises(Full):
        room.hold("e", 29, 1)


def test_the_same_thing_is_held_once():
    room = Room(1_600)
    first = room.hold("a", "key", 1_000)
    assert room.hold("b", "key", 1_000) is first is room.find("key")


def test_room_comes_back_when_a_session_ends():
    room = Room(1_600)
    Viewer(room).bring(1, 1_500)
    assert room.hold("a", 2, 1_500).value == "a"


def test_the_oldest_earlier_upload_gives_way_and_none_on_screen():
    room = Room(1_600)
    ann, bob = Viewer(room), Viewer(room)
    for when, viewer in enumerate([bob, ann, ann, bob], start=1):
        viewer.bring(when, 300)
    bob.bring(5, 500)
    assert (list(ann.things), list(bob.things)) == ([2, 3], [4, 5])


def test_nothing_is_given_up_in_vain():
    room = Room(1_600)
    ann, bob = Viewer(room), Viewer(room)
    ann.bring(1, 500, "on Bob's screen")
    ann.bring(2, 300)
    ann.bring(3, 500)
    bob.bring(4, 500, "on Bob's screen")
    with pytest.raises(Full):
        room.hold("a", 5, 501)
    assert list(ann.things) == [1, 2, 3]


def test_a_large_file_needs_room_in_the_whole_process():
    cache, others = [30], [BUSY_BYTES - 30]
    room = Room(resident=lambda: sum(cache + others))
    room.make_way(cache.clear)
    assert cache
    others.append(30)
    room.make_way(cache.clear)
    assert not cache
    viewer = Viewer(room)
    viewer.bring(1, 10)
    viewer.bring(2, 10)
    others.append(10)
    room.make_way(cache.clear)
    assert list(viewer.things) == [2]
    with pytest.raises(Full, match="no room for a file this large"):
        room.make_way(cache.clear)
