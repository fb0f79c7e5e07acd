"""What the names of layers and blocks say, in common languages and layer standards."""

import re
import unicodedata
from functools import lru_cache

from cadvision.io.readers.rules import XREF_PREFIX

DOORS = (
    "door",
    "single door",
    "double door",
    "sliding door",
    "folding door",
    "revolving door",
    "rolling door",
)
WINDOWS = ("window", "bay window", "blind window")
_SANITARY = ("sink", "bath", "bath tub", "squat toilet", "urinal", "toilet")
_APPLIANCES = ("gas stove", "refrigerator", "air conditioner", "washing machine")
_STORAGE = ("cabinet", "wardrobe", "tv cabinet")
_FURNITURE = ("sofa", "bed", "chair", "table", "row chairs", *_STORAGE)

# A word stands alone or takes a plural ending; * stands for the rest of a compound or an inflection,
# and _ for a space.
# Words in a script without spaces are found anywhere.
_NOTES = """text txt texte texto testo anno* note label tag iden dim dimension cota cote quote
    bemassung beschrift* hatch patt hachure* schraff* axis axe eje eixo achse grid title legend
    текст* размер* оси штрих* марк* 文字 标注 尺寸 轴 填充 编号 名称 寸法 치수"""
_CLASSES = {
    ("sliding door",): (
        "sliding slider schiebe* coulissant* corredera corrediza correr scorrevole раздвиж* 推拉门 移门 引戸"
    ),
    ("folding door",): "bifold falttur* plegable 折叠门",
    ("revolving door",): "revolving karusselltur* 旋转门",
    ("rolling door",): "rolltor* 卷帘",
    ("curtain wall",): (
        "curtain_wall curtain_panel mur_rideau muro_cortina cwall curt cwmg "
        "mullion vorhangfassade* витраж* 幕墙"
    ),
    ("railing",): (
        "railing handrail hral balustrade gelander* barandilla baranda corrimao "
        "ringhiera огражд* перил* 栏杆 扶手 手摺"
    ),
    ("elevator",): (
        "elevator lift evtr aufzug* ascenseur ascensor ascensore elevador winda лифт* 电梯 エレベータ 승강기"
    ),
    ("escalator",): "escalator rolltreppe* эскалатор* 扶梯",
    ("parking spot",): "parking prkg stellplatz* estacionamiento парков* 车位",
    ("toilet", "squat toilet"): (
        "toilet wc watercloset inodoro bacia vaso bidet унитаз* 马桶 坐便 蹲便 大便器"
    ),
    ("urinal",): "urinal urinoir urinario mictorio писсуар* 小便",
    ("sink",): (
        "sink *basin lavatory lavabo lavatorio lavamanos pia evier fregadero "
        "spule waschbecken waschtisch умывальн* раковин* мойка 洗手盆 洗脸盆 台盆 水槽"
    ),
    ("bath tub",): "bathtub tub badewanne baignoire banera banheira vasca ванна 浴缸 浴槽",
    ("bath",): "shower dusche douche ducha doccia chuveiro душ 淋浴",
    ("bed",): "bed *bett cama lit letto кроват* 床",
    ("sofa",): "sofa couch canape divano диван* 沙发",
    ("chair", "row chairs"): "*chair stool *stuhl chaise silla cadeira sedia стул* кресл* 椅",
    ("table",): "table desk tisch schreibtisch esstisch mesa tavolo escritorio стол 桌 茶几",
    _STORAGE: "cabinet wardrobe cupboard casework *schrank armoire armario armadio шкаф* 柜",
    ("gas stove",): "stove hob cooktop cooker herd kochfeld fogao estufa 灶",
    ("refrigerator",): "fridge refrigerator frigo* geladeira nevera холодильник* 冰箱",
    ("washing machine",): "washer waschmaschine lavadora lavatrice 洗衣机",
}
_GROUPS = {
    DOORS: (
        "door tur tuer innentur aussentur drehtur haustur zimmertur porte porta "
        "puerta deur drzwi dvere kapi ovi dorr pintu двер* 门 門 ドア 扉 문"
    ),
    WINDOWS: (
        "window wind win *fenster fenetre ventana janela finestra finestre raam "
        "ramen okno okna pencere jendela окн* окон* 窗 窓 창호 창문"
    ),
    (*WINDOWS, "curtain wall"): "glaz glazing",
    ("wall",): (
        "wall partition *wand *wande *waende mauer* mur cloison muro muri pared "
        "parede parete pareti tabique alvenaria muur scian* duvar dinding стен* "
        "перегород* 墙 牆 壁 벽"
    ),
    ("stairs",): (
        "stair staircase strs step *treppe escalier escalera escada scala trap "
        "schody merdiven лестн* 楼梯 樓梯 台阶 階段 계단"
    ),
    _SANITARY: "sanitary sanitar* sanitaire sanr plumbing pfix lvtry louca сантех* 洁具 卫浴 衛生",
    _APPLIANCES: "appliance electrodomestico 电器",
    (*_FURNITURE, *_APPLIANCES): (
        "furn furniture mobel* moebel* moblier* mobilier meuble mueble "
        "mobiliario moveis arred* meble мебел* 家具 가구"
    ),
    ("background",): (
        "column cols colu stutze poteau pilar columna pilastro tree plant planting колонн* 柱 绿化"
    ),
}
_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]")


@lru_cache(maxsize=4096)
def classes_named(name: str) -> frozenset[str]:
    """The classes that a name points to; none if it says nothing.

    Annotation outranks a class, and a class its group, as in ``A-DOOR-IDEN`` and ``Sliding door``.

    >>> [sorted(classes_named(name)) for name in ("A-WALL-FULL", "Schiebetür", "Layer 1")]
    [['wall'], ['sliding door'], []]
    """
    words = " ".join(_WORD.findall(_folded(_HUMP.sub(" ", XREF_PREFIX.sub("", name)))))
    if _pattern(_NOTES).search(words):
        return frozenset(["background"])
    classes, groups = (
        frozenset(named for names, known in table.items() if _pattern(known).search(words) for named in names)
        for table in (_CLASSES, _GROUPS)
    )
    if classes.isdisjoint(DOORS):
        return classes | groups & {*DOORS, *WINDOWS} if classes else groups  # a lift door may be a door
    return groups if groups >= set(WINDOWS) and groups.isdisjoint(DOORS) else classes  # a sliding window


def _folded(text: str) -> str:
    """Without case or accents."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", "".join(part for part in parts if not "\u0300" <= part <= "\u036f"))


@lru_cache
def _pattern(words: str) -> re.Pattern:
    return re.compile(
        "|".join(
            word
            if _UNSPACED.search(word)
            else r"\b" + word.replace("*", r"\w*").replace("_", " ?") + r"(?:e?s|e?n)?\b"
            for word in _folded(words).split()
        )
    )
