"""R's grammar for expressions, as far as formulas use it."""

from impreg.errors import ImpregError
from impreg.formula.syntax.nodes import Call, Chain, Constant, Name, Node, Prefix, children
from impreg.formula.syntax.tokens import Token, tokenize

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_TIERS = (
    ("~",),
    ("|",),
    ("&",),
    (),  # negation
    COMPARISONS,
    ("+", "-"),
    ("*", "/"),
    ("%%", "%/%", "%in%"),
    (":",),
    (),  # signs
    ("^",),
)
_INFIX = {operator: tier for tier, operators in enumerate(_TIERS) for operator in operators}
_PREFIX = {"~": 1, "!": 3, "-": 9, "+": 9}
BAR_ADVICE = (
    "A formula has no random effects or instruments. For a mixed model, pass an lmer fit to "
    "impreg() in R, with vcov = vcov, or its estimates to from_estimates. To absorb an effect for "
    'each group, end the formula with "| g". For a logical or, write I(a | b).'
)
_BACKTICKS = "Put a name that has spaces or signs in backticks, as in `my x`."
_HINTS = {
    "": "Something is missing at its end.",
    "&&": 'Write "&".',
    "||": BAR_ADVICE,
    "=": 'A formula reads "y ~ x", and a comparison "x == 1".',
    "<-": 'A formula cannot assign. To compare with a negative number, write "< -".',
    "$": f"Name the column alone, without its table. {_BACKTICKS}",
    "[": f"A formula cannot take subsets or absorb slopes; select rows beforehand. {_BACKTICKS}",
    "{": "Write arithmetic inside I(), as in I(x^2).",
    ")": "Check the parentheses, and what should come before this one.",
    **dict.fromkeys("\"'`", "This quotation mark is never closed."),
    **dict.fromkeys(COMPARISONS, 'Join two comparisons with "&", as in I(1 < x & x < 5).'),
}


def parse(formula: str, longest: int, deepest: int) -> Node:
    """Build the tree of an expression, or refuse one that is too long or too deep."""
    if len(formula) > longest:
        raise ImpregError(
            f"The formula has {len(formula):,} characters, and the limit is {longest:,}. "
            'A "." stands for all other columns.'
        )
    parser = _Parser(formula, deepest)
    tree = parser.expression(0, 0)
    parser.expect("")
    layer, depth = [tree], 0
    while layer:
        parser.check_depth(depth)
        layer = [child for node in layer for child in children(node)]
        depth += 1
    return tree


class _Parser:
    def __init__(self, formula: str, deepest: int) -> None:
        self.formula = formula
        self.deepest = deepest
        self.tokens = tokenize(formula)[::-1]

    def accept(self, text: str) -> bool:
        found = self.tokens[-1].text == text
        if found:
            self.tokens.pop()
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(self.tokens[-1])

    def unexpected(self, token: Token) -> ImpregError:
        before = " ".join(self.formula[max(0, token.start - 40) : token.start].split())
        what = f'has an unexpected "{token.text[:40]}"' if token.text else "stops"
        where = f'after "{before}"' if before else "at its start"
        return ImpregError(f"The formula {what} {where}. {_HINTS.get(token.text, _BACKTICKS)}")

    def check_depth(self, depth: int) -> None:
        if depth > self.deepest:
            raise ImpregError(
                f"The formula's nesting is deeper than the limit of {self.deepest} levels. "
                "Compute the inner part as a column of the data."
            )

    def expression(self, loosest: int, depth: int) -> Node:
        self.check_depth(depth)
        node = self.operand(depth)
        while (tier := _INFIX.get(self.tokens[-1].text, -1)) >= loosest:
            operators: list[str] = []
            operands = [node]
            while _INFIX.get(self.tokens[-1].text) == tier:
                token = self.tokens.pop()
                if operators and token.text in COMPARISONS:
                    raise self.unexpected(token)
                operators.append(token.text)
                # Powers alone group from the right.
                right_tier = tier if token.text == "^" else tier + 1
                operands.append(self.expression(right_tier, depth + 1))
            node = Chain(tuple(operators), tuple(operands))
        return node

    def operand(self, depth: int) -> Node:
        token = self.tokens.pop()
        if token.text in _PREFIX:
            return Prefix(token.text, (self.expression(_PREFIX[token.text], depth + 1),))
        if token.text == "(":
            inner = self.expression(0, depth + 1)
            self.expect(")")
            return Prefix("(", (inner,))
        if token.node is None:
            raise self.unexpected(token)
        if isinstance(token.node, Name):
            if self.accept("("):
                return self.call(token.node.name, "", depth)
            if self.accept("::"):
                function = self.tokens.pop()
                if not isinstance(function.node, Name):
                    raise self.unexpected(function)
                self.expect("(")
                return self.call(function.node.name, token.node.name, depth)
        return token.node

    def call(self, function: str, package: str, depth: int) -> Call:
        keywords: list[str] = []
        operands: list[Node] = []
        while not self.accept(")"):
            if operands:
                self.expect(",")
            keywords.append(self.keyword())
            operands.append(self.expression(0, depth + 1))
        return Call(function, tuple(keywords), tuple(operands), package)

    def keyword(self) -> str:
        match self.tokens[-2:]:
            case [Token(text="="), Token(node=Name(keyword) | Constant(str(keyword)))]:
                del self.tokens[-2:]
                return keyword
        return ""
