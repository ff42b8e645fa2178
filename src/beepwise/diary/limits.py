"""The largest input that is read or simulated. Each limit lies well above real use."""

from beepwise.problems import (
    DiaryError,
    Place,
)

LIMITS = {
    "rows": 20_000_000,
    "columns": 20_000,
    "bytes when unpacked": 4_000_000_000,
    "people": 200_000,
    "items": 500,
    "ratings": 200_000_000,
    "days in one diary": 10_000,
    "beeps a day": 1_440,
}


def check_limit(place: Place | str, what: str, count: float, way_out: str = "Give a part of it.") -> None:
    """`place` may be just a file's name."""
    if count > LIMITS[what]:
        place = Place(place) if isinstance(place, str) else place
        opening = f"`{place.option}`: " if place.option else ""
        text = f"{opening}{round(count):,} {what}, and the limit is {LIMITS[what]:,}. {way_out}"
        raise DiaryError("too-large", text, place=place, value=round(count))


def check_simulated_size(people: int, days: int, beeps: int = 1) -> None:
    """What could not be read again is not made."""
    check_limit(Place(option="people"), "people", people, "Give fewer.")
    check_limit(Place(option="days"), "days in one diary", days, "Give fewer.")
    check_limit(Place(option="beeps"), "beeps a day", beeps, "Give fewer.")
    rows = int(people) * int(days) * int(beeps)
    check_limit("The simulated diary", "rows", rows, "Give fewer `people` or `days`.")
