"""What the words in a cell or a value label say: no answer, a number with its anchor, or several answers."""

import re
from collections.abc import Sequence

_NO_ANSWER = re.compile(
    r"""
    (i\ )?(do\ ?n[o']?t|did\ ?n[o']?t|does\ ?n[o']?t)\ (know|remember|recall|apply|answer|(want|wish)\ to\ \w+)
    | (i\ )?(can'?t|cannot|can\ not)\ (say|tell|remember|answer|choose)
    | (i\ )?((would\ )?(prefer|rather)|prefers|choose)\ not(\ to)?\ (say|answer|respond|disclose|tell)
    | (refus(ed|al|e)|declined?)(\ to\ \w+)?
    | not\ (applicable|answered|asked|available|assessed|ascertained|administered|shown|presented|displayed
        |reported|recorded|stated|known|completed|collected)
    | no\ (answer|response|reply|data)(\ (selected|given))?
    | ((system|user)\ )?missing(\ (value|data|answer))?s? | miss(ed)? | sysmis | unknown | unanswered
    | inapplicable | skip(ped)? | expired | timeout | timed\ out | invalid | dk | n\.?\ ?a\.?
    | (ik\ )?weet\ (ik\ |het\ )*niet | geen\ antwoord | niet\ (van\ toepassing|ingevuld|beantwoord)
    | n\.?v\.?t\.? | onbekend | geweigerd | ontbreekt | ontbrekend
    | wil\ (ik\ |het\ )*niet\ zeggen | zeg\ ik\ liever\ niet
    | (ich\ )?weiss\ (ich\ |es\ )*nicht | keine\ (angaben?|antwort) | k\.\ ?a\.? | (antwort\ )?verweigert
    | fehlend(er\ wert)? | unbekannt | nicht\ (beantwortet|erhoben)
    | (je\ )?ne\ sai[st]\ pas | nsp | sans\ (réponse|objet) | non\ applicable | refus | manquante?
    | no\ (sabe|sé|lo\ sé|contesta|responde|aplica) | ns/nc | non\ (so|sa|risponde) | não\ (sei|sabe|respondeu)
    | vet\ (ej|inte|ikke) | ved\ ikke | nie\ wiem | brak\ (danych|odpowiedzi)
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"[-\N{EN DASH}\N{EM DASH}?*_./]+|\.[a-z]|x+|m|nil|blank|empty|#div/0!")
_NUMBER, _WORDS = r"(?P<number>[-+\N{MINUS SIGN}]?\d+)", r"(?P<words>[^\W\d][^\d]*?)"
_ANCHORED = [
    re.compile(pattern)
    for pattern in (
        rf"{_NUMBER}(\s*[=:)\N{{EN DASH}}\N{{EM DASH}}]\s*|\s+-\s*|[-.]\s+|-(?=[A-Z])){_WORDS}",
        rf"{_NUMBER}\s*[(\[]{_WORDS}[)\]]",
        rf"{_WORDS}\s*[(\[]{_NUMBER}[)\]]",
        rf"[(\[]{_NUMBER}[)\]]\s*{_WORDS}",
    )
]
LIST = re.compile(r"\d{1,2}(\s*[,;| ]\s*\d{1,2})+|\[\d{1,2}(,\s*\d{1,2})*\]")
_PAIR = re.compile(r"([1-9]\d?),([1-9]\d?)")


def says_no_answer(label: str) -> bool:
    """The whole label, or its first part, must say so: "Not at all" and "Missing my family" are answers."""
    text = re.sub(
        r"[\N{RIGHT SINGLE QUOTATION MARK}\N{ACUTE ACCENT}`]", "'", label.casefold().replace("_", " ")
    )
    parts = [part.strip(" .!") for part in re.split(r"[-/,;:=()\[\]<>#\d]| or ", text)]
    opening = next(filter(None, parts), "")
    return text.strip("-=:()[] 0123456789") in ("n/a", "ns/nc") or bool(_NO_ANSWER.fullmatch(opening))


def may_say_no_answer(text: str) -> bool:
    return says_no_answer(text) or bool(_PLACEHOLDER.fullmatch(text.casefold()))


def anchor_number(text: str) -> str | None:
    """The 1 of "1 - Not at all" or of "Not at all (1)". "1-2 times" and "3 or more" have none."""
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _ANCHORED)), None)
    return match["number"] if match and not match["words"].casefold().startswith(("or ", "to ")) else None


def are_ticked_boxes(texts: Sequence[str]) -> bool:
    """Whether a column's distinct cells, such as 2, 4 and "1,3", are options and pairs of them, not decimals."""
    singles = [int(text) for text in texts if text.isdecimal()]
    matches = [_PAIR.fullmatch(text) for text in texts if "," in text]
    pairs = [(int(match[1]), int(match[2])) for match in matches if match]
    if not singles or not pairs or len(pairs) < len(matches):
        return False
    if all(second == 5 for _, second in pairs) or any(first == second for first, second in pairs):
        return False
    highest = max(map(max, pairs))
    if all(first < second for first, second in pairs):
        return highest <= max(singles) + 2 and len(singles) >= min(len(pairs), 3)
    # Some apps list options in the order of ticking. Then it takes many pairs to rule out decimals.
    return len(pairs) >= 10 and highest <= max(singles)
