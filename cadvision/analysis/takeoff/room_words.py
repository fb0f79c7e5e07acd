"""What the lettering in a room means."""

import re
import unicodedata

from cadvision.structures.units import METRES

_NUMBER = r"(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?)"
_SQUARE_METRES = r"(?:m\s?\^?2|м\s?2|m[?'\"]|mq|qm|mp|sqm|sq\.?\s?m\b\.?|кв\.?\s?м\.?|平方米|平米)"
_SQUARE_FEET = r"(?:s\.?f\b\.?|sq\.?\s?f(?:ee)?t\.?|ft\s?2)"
_AREAS = [
    (re.compile(rf"(?i)(?:\b(?:area|s|a|sup)\s*[.:=]\s*|\barea\s+)?{_NUMBER}\s*{unit}(?![a-z\d])"), size)
    for unit, size in ((_SQUARE_METRES, 1.0), (_SQUARE_FEET, METRES["ft"] ** 2))
]
_BARE_AREA = re.compile(rf"(?i)(?:(?:\b(?:[aá]rea|mq|m2|sup)|面积)\s*[.:=]?|\bs\s*=)\s*{_NUMBER}\s*$")
ROOM_NUMBER = re.compile(r"[A-Z]?[-.]?\d{3,4}[A-Za-z]?|[A-Z]{0,2}[-.]?\d{1,2}[.-]\d{2,3}[A-Za-z]?|\d{1,2}")
_NOT_A_NAME = re.compile(
    r"(?i)[=@#%øØ∅±]|\d\s*(?:[x×*]\s*\d|['\"′″]|[cm]?m\b|v?a\b|w\b)|\d[.,]\d\d|\d{4}|:\s*\d|^\W*(?:up|dn|down|[上下])\W*$"
)
_ROOMS = re.compile(
    # Whole words, then beginnings of words, then parts of words; in lower case and without accents.
    r"\b(?:w\.? ?c|w\.?i\.?c|den|gym|lab|bar|spa|bad|sdb|sde|ch|degt|dgt|pdr|mech|elec|hol|hal|ar|bed|sas)\b"
    r"|\b(?:bath|kitch|living|dining|lounge|hall|lobby|foyer|entr|corridor|passage|office|stor|closet|pantry"
    r"|laundry|utility|garage|toilet|shower|study|studio|librar|stair|lift|elevator"
    r"|suite|ensuite|master|guest|family|reception|meeting|conference|class|shop|plant"
    r"|server|archiv|dress|wardrobe|nursery|canteen|cafe|restaurant|ward\b|landing|vestib|powder"
    r"|chambre|cuisine|sejour|salon|sal[al]|bain|bureau|cellier|couloir|degage|palier|buanderie|repas|lingerie"
    r"|dormitor|habitaci|cocina|comedor|bano|aseo|pasillo|despacho|oficina|aula|estar|recamara|almacen|lavan"
    r"|quarto|cozinha|banh|escritorio|circula|camera|cucina|bagno|soggiorno|ingresso|ripostiglio"
    r"|disimpegno|ufficio|kuch|flur|diele|wohn|schlaf|kind|buro|keller|abstell|keuken|pokoj|lazienka|sypialnia"
    r"|спальн|кухн|гостин|коридор|ванн|санузел|с/у|туалет|прихож|кабинет|кладов|холл|тамбур|зал)"
    r"|room|zimmer|raum|kamer|комнат|[室厅廳房间間卧臥厨廚卫衛厕廁廊库庫]|玄[关関]|过道|走道|楼梯|电梯"
)
_OUTDOORS = re.compile(
    r"\b(?:balcon|terra[csz]|porch|patio|veranda|varanda|deck|loggia|garden|jardin|yard|court ?yard|void|vide"
    r"|pond|open to|балкон|лоджи|террас)|[阳陽露]台|上空|天井"
)


def split_area(text: str, imperial: bool) -> tuple[str, float | None]:
    """What is left of a line without the area that it states, and that area in square metres.

    >>> split_area("Kitchen 12,5 m²", False), split_area("Area 100", True)[1], split_area("4 mm²", False)
    (('Kitchen', 12.5), 9.290304, ('4 mm2', None))
    """
    text = unicodedata.normalize("NFKC", text)
    for pattern, size in (*_AREAS, (_BARE_AREA, METRES["ft"] ** 2 if imperial else 1.0)):
        if found := pattern.search(text):
            number = re.sub(r",(?=\d{3})" if size < 1 else r",(?=\d{3}\.)", "", found[1]).replace(",", ".", 1)
            rest = (text[: found.start()] + text[found.end() :]).strip(" :-()")
            return rest, float(number.replace(",", "")) * size or None
    return text.strip(), None


def could_name(text: str) -> bool:
    """Words, and not a size, a level, a code or a sentence."""
    letters = sum(character.isalpha() for character in text)
    short = len(text) <= 40 and len(text.split()) <= 5
    enough = letters >= (1 if is_wide(text) else 2) and letters > sum(map(str.isdigit, text))
    return short and enough and not _NOT_A_NAME.search(text)


def is_a_room(text: str) -> bool:
    """Whether it holds a word for a kind of room, in one of a dozen languages."""
    return bool(_ROOMS.search(_plain(text))) or is_outdoors(text)


def is_outdoors(text: str) -> bool:
    """Whether it names a balcony, a yard or a void, and no room besides, as "Garden room" does."""
    rest, count = _OUTDOORS.subn(" ", _plain(text))
    return bool(count) and not _ROOMS.search(rest)


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))


def is_wide(text: str) -> bool:
    """Whether it is in a script that puts no space between words."""
    return any(unicodedata.east_asian_width(character) == "W" for character in text)
