"""The largest input that is read. Each limit lies well above real use."""

from beepwise.errors import DiaryError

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


def check_limit(place: str, what: str, count: float, way_out: str = "Give a part of it.") -> None:
    if count > LIMITS[what]:
        raise DiaryError(f"{place}: {count:,.0f} {what}, and the limit is {LIMITS[what]:,}. {way_out}")
