"""Seeded random tables and formulas."""

import numpy as np
import pandas as pd

WORDS = ["low", "Mid", "top", "a b", "A-1", "10", "9", "_z", "été", "Zed", "<5", "ete"]
NUMERIC = [
    *("x", "u", "i", "k", "Solar.R", "`my x`", "day", "gap"),
    *("log(x)", "log(x,2)", "log(base=3,x)", "log2(x)", "log10(i)", "log1p(x)", "sqrt(u)"),
    *("exp(-u)", "abs(u)", "sin(x)", "cos(pi*x/2)", "I(i^2)", "I(i*i*i)", "I(x**2)", "I(-u^2)"),
    *("I(2*x^2+1)", "I((x-1)/1e5)", "I(i%%7)", "I(-i%/%4L)", "I(x^-.5)", "I(flag+flag)"),
    *("pmin(x,5)", "pmax(u,gap,0)", "pmax(gap,0,na.rm=T)", "ifelse(flag,x,0)", "I(u*(g=='low'))"),
    *("ifelse(u>0,log(u),gap)", "as.integer(x)", "as.numeric(day)"),
    *("scale(x)", "scale(gap)", "scale(u,scale=FALSE)", "scale(x,center=2)", "scale(i,F)"),
    *("poly(x,2)", "poly(log(x),3)", "poly(u,degree=1)", "poly(gap,2,raw=TRUE)", "poly(k,2)"),
    *("ns(x,3)", "splines::ns(gap,df=2)", "ns(u,knots=c(-.2,.3))", "ns(i,4,intercept=TRUE)"),
    *("ns(x,df=3,Boundary.knots=c(2,8))", "ns(day,2)", "ns(x)", "ns(pmax(u,0),4)", "bs(x,5)"),
    *("bs(u,degree=1,knots=0)", "bs(gap,df=4,deg=2)", "bs(x,4,Boundary.knots=c(3,7))", "bs(k,6)"),
    *("bs(i,intercept=T)", "I(day-as.Date('2024-09-01'))"),
]
# R's own predictions forget what these learned from the fit's rows.
FORGETFUL = [
    *("I(scale(x)^2)", "poly(scale(u),2)", "I(poly(x,2)*u)", "as.numeric(factor(g))"),
    *("as.numeric(f)", "factor(a,labels='L')", "relevel(factor(g),2)", "I(o>='mid')"),
    *("as.numeric(relevel(factor(k),'2'))", "as.numeric(o)"),
]
FACTORS = [
    *("a", "g", "f", "o", "flag", "a", "g", "f", "factor(k)", "as.factor(k/4)", "factor(k*1e5)"),
    *("ordered(k)", "factor(o)", "factor(o,ordered=FALSE)", "ordered(g)", "factor(flag)"),
    *("relevel(f,'s')", 'relevel(factor(g),ref="low")', "factor(k,levels=c(3,1,2))"),
    *("factor(k,1:4,c('a','b','b','c'))", "I(x>5)", "I(gap>0|u<0)", "I(!flag&gap<=0)"),
    *("I(g!='low')", "I(g<'m')", "I(k%in%c(1,3))", "I(g%in%c('low','9'))", "I(day>'2024-10-01')"),
    *("ifelse(u>0,'up','Down')", "ifelse(flag,a,'none')", "is.na(gap)", "as.character(k*5)"),
]
RESPONSES = ["y"] * 5 + ["log(y+20)", "y/x", "scale(y)", "I(y>0)"]


def random_table(random, rows=70):
    def holed(values):
        holes = random.random(rows) < random.choice([0, 0.05])
        return pd.Series(values).mask(holes)

    def pick(options, weights=None):
        return random.choice(options, rows, p=weights)

    words = ["low", *random.choice(WORDS[1:], 3, replace=False)]
    return pd.DataFrame(
        {
            "x": random.uniform(1, 9, rows).round(2),
            "u": random.normal(size=rows),
            "i": random.integers(20, 120, rows).astype(np.int8),
            "k": random.integers(1, 5, rows),
            "y": holed(random.normal(size=rows)),
            "Solar.R": holed(random.uniform(0, 300, rows)),
            "my x": random.normal(size=rows),
            "gap": pd.Series(random.normal(size=rows)).mask(random.random(rows) < 0.1),
            "day": np.datetime64("2024-09-01") + random.integers(0, 60, rows),
            "a": holed(pick(["q", "p"])),
            "g": holed(pick(words, [0.4, 0.3, 0.28, 0.02])),
            "f": pd.Categorical(holed(pick(["t", "s", "r"])), ["unused", "t", "s", "r"]),
            "o": pd.Categorical(pick(["lo", "mid", "hi"]), ["lo", "no", "mid", "hi"], ordered=True),
            "flag": holed(pd.array(pick([True, False]))),
            "w": holed(pick([0, 0.5, 1, 3])),
        }
    )


def random_formula(random):
    pool = [*random.choice(NUMERIC + FORGETFUL, 3), *random.choice(FACTORS, 3)]

    def side(depth):
        chance = random.random()
        if depth == 0 or chance < 0.1:
            rare = ["0", "1", "-1", "y", "offset(u)", "offset(log(x))"]
            return random.choice(rare if random.random() < 0.12 else pool)
        if chance < 0.2:
            return f"({side(depth - 1)})^{random.integers(2, 4)}"
        sign = random.choice([*"++++++-::**/", "%in%"])
        joined = f"{side(depth - 1)} {sign} {side(depth - 1)}"
        return f"({joined})" if chance < 0.5 else joined

    start = random.choice(["", "0 + ", ". - g + "], p=[0.7, 0.2, 0.1])
    # After a dot, R itself loses track of a column that is inside the response, and says so.
    response = "y" if "." in start else random.choice(RESPONSES)
    return f"{response} ~ {start}{side(random.integers(1, 4))}"
