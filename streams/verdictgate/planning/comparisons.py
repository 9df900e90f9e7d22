"""Splitting a plain comparison into one question for each thing compared."""

import re

from verdictgate.text.terms import split_words

MAX_QUESTION_CHARS = 200

_MEASURES = {
    adjective: question
    for question, adjectives in {
        "How tall is {}?": "taller",
        "How high is {}?": "higher lower",
        "How long is {}?": "longer",
        "How old is {}?": "older younger",
        "How large is {}?": "larger bigger smaller",
        "How heavy is {}?": "heavier",
        "How deep is {}?": "deeper",
        "How fast is {}?": "faster slower",
        "How much does {} cost?": "cheaper",
    }.items()
    for adjective in adjectives.split()
} | {
    "高": "{}有多高？",
    "长": "{}有多长？",
    "大": "{}有多大？",
    "重": "{}有多重？",
    "深": "{}有多深？",
    "快": "{}有多快？",
    "贵": "{}的价格是多少？",
    "便宜": "{}的价格是多少？",
}
_ADJECTIVE = f"(?P<adjective>{'|'.join(_MEASURES)})"
_MORE = "(?:higher|lower|larger|bigger|smaller|greater|longer|shorter)"
_WHICH = r"(?:which|who|what)(?: \w+)?"
_ZH_WHICH = "[，,]?(?:相比[，,]?)?(?:哪一?[个家座款条]|谁)"
_ZH_MORE = "更?[高低大小多少长短]"

# The first form that fits wins. "A vs B" alone is no form: it is as often a match or a lawsuit.
_FORMS = [
    (re.compile(form, re.IGNORECASE), question)
    for form, question in (
        (
            r"compare (?:the )?(?P<what>.+?) (?P<of>of|in|for) (?P<all>.+)",
            "What is the {what} {of} {}?",
        ),
        (
            rf"{_WHICH} has (?:an? |the )?{_MORE} (?P<what>[^,:]+)[,:] (?P<all>.+)",
            "What is the {what} of {}?",
        ),
        (
            rf"{_WHICH} has (?:more|fewer) (?P<what>[^,:]+)[,:] (?P<all>.+)",
            "How many {what} does {} have?",
        ),
        (rf"{_WHICH} is {_ADJECTIVE}[,:] (?P<all>.+)", None),
        (r"what(?: is|'s| are) the differences? between (?P<all>.+)", "What is {}?"),
        (r"compare (?P<all>.+)", "What is {}?"),
        (r"请?(?:比较|对比)(?:一下)?(?P<all>.+)的(?P<what>[^的]+)", "{}的{what}是多少？"),
        (rf"(?P<all>.+)的(?P<what>[^的]+?){_ZH_WHICH}{_ZH_MORE}", "{}的{what}是多少？"),
        (rf"(?P<all>.+?){_ZH_WHICH}更?{_ADJECTIVE}", None),
        (rf"(?P<all>.+?){_ZH_WHICH}的?(?P<what>[^更]{{2,}}?){_ZH_MORE}", "{}的{what}是多少？"),
        (r"(?P<all>.+?)(?:有什么|有何|的)(?:区别|不同)(?:是什么)?", "{}是什么？"),
    )
]
_JOINT = re.compile(r",? (?:and|or|with|vs\.?|versus) |和|与|跟|还是", re.IGNORECASE)
_LIST_MARK = re.compile(r", |、")
# "Compare the price of A and B in 2024": does the year belong to B, or to both?
_QUALIFIED = re.compile(r"\b(?:in|on|by|for|during|when|if|as|it|them|that|this)\b|[?？。，]")
_COMPOUND = re.compile(
    r"\b(?:compare[ds]?|than|versus|vs|difference|both|respectively|whose)\b"
    r"|\b(?:and|,) (?:what|who|when|where|how)\b|\bthe \w+ (?:that|which|who|where)\b"
    r"|\bthe \w+ of the \w+ of\b|比较|对比|相比|区别|分别|哪个更|的.{1,12}的",
    re.IGNORECASE,
)


def split_comparison(question: str) -> tuple[str, ...]:
    """Nothing, unless the form is plain and there is one way to read its list."""
    text = " ".join(question.split()).replace("’", "'").rstrip("?？.。 ")
    if len(text) > MAX_QUESTION_CHARS:
        return ()
    for form, part in _FORMS:
        if found := form.fullmatch(text):
            part = part or _MEASURES[found["adjective"].lower()]
            return tuple(part.format(thing, **found.groupdict()) for thing in _things(found["all"]))
    return ()


def looks_compound(question: str) -> bool:
    """Whether it is worth asking a model to split it."""
    return _COMPOUND.search(question) is not None


def _things(listed: str) -> list[str]:
    # The 和 of 共和国 joins nothing.
    inside_words = {at for w in split_words(listed) for at in range(w.start + 1, w.end)}
    joints = [j for j in _JOINT.finditer(listed) if inside_words.isdisjoint(j.span())]
    if len(joints) != 1 or _QUALIFIED.search(listed):
        return []
    start, end = joints[0].span()
    things = [thing.strip() for thing in (*_LIST_MARK.split(listed[:start]), listed[end:])]
    return things if all(things) else []
