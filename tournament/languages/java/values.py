"""The Java types that the game can give values to, as class files write them."""

WHOLE_NUMBERS = {"I", "J", "S", "Ljava/lang/Integer;", "Ljava/lang/Long;"}
REAL_NUMBERS = {"D", "F", "Ljava/lang/Double;"}
NUMBERS = WHOLE_NUMBERS | REAL_NUMBERS
BOOLEANS = {"Z", "Ljava/lang/Boolean;"}
STRING = "Ljava/lang/String;"
INT_ARRAY = "[I"
INT_LISTS = {"Ljava/util/List;", "Ljava/util/ArrayList;", "Ljava/util/Collection;"}
RANDOM = "Ljava/util/Random;"

# Every number travels as a double, which is exact for whole numbers only up to 2**53.
_WHOLE_LIMITS = {"S": 2**15, "J": 2**53, "Ljava/lang/Long;": 2**53}
_INT_LIMIT = 2**31
_REAL_LIMIT = 1e300


def fits(value: float, java_type: str) -> bool:
    """Whether a number or a boolean of that type can hold the value, without rounding it."""
    if isinstance(value, bool):
        return java_type in BOOLEANS
    if java_type in BOOLEANS:
        return False
    if java_type in REAL_NUMBERS:
        return abs(value) < _REAL_LIMIT
    return abs(value) < _WHOLE_LIMITS.get(java_type, _INT_LIMIT) and value == int(value)
