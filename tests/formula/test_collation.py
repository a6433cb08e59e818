import json
import string
import subprocess
import sys

import numpy as np
import pytest

from impreg.formula.evaluation.collation import collated, collation_key
from tests.formula.support import Y, names
from tests.support import run_r

ALPHABETS = {
    "ascii": string.ascii_letters + string.digits + string.punctuation + " \t",
    "printable": string.ascii_letters + string.digits + string.punctuation + " ",
    "cases": "aAbB _1",
    "close calls": "aAbeEéÉèêëáàâäãåÅ -_.1",
    "latin": "aAcCçčćdđðeęělłnñńoOöøØőœæÆsSßšśştuüůűzžźżþiıíİgğ",
    "signs": "a1 -–—’“”«»¿¡§°±×÷≤≥<>€£¥$%‰µ²½…·®©",
    "other scripts": "azαβΑάωςσабеёЁжийкЯіїєあアかがカ年齢男女אבابت한국",
    "quotes": "oOé '‘’‚‛׳\"“”„‟״",
    "cyrillic": "аАбвгґѓдђеєёжзѕиіїйјкќлљЉмМнњћуўџщъыьэюяәғқңөұүһ",
    "greek": "αΑάἀᾳβγεέηήιϊΐοόσςΣυωώ",
    "vietnamese": "aăâáàảãạắầdđeêếoôơớuưứ",
    "armenian and georgian": "աԱբգեևւֆაბგდჰ",
    "arabic and hebrew": "اأإآءبپتةثجچکكگهویيىאבכךמםשׁ",
    "indic": "अआइकखगडिीुं्অকখািஅகஙா",
    "thai and lao": "กขคงเแโไะาิ่้ກຂເາ",
    "ethiopic": "ሀሁለሉመአከ",
    "east asian": "あぁアァｱかがカガん一丁中文東京北市男女가각나한ㄱ",
    "digits and emoji": "019٣३３①ⅣaZ😀🙂👍★♥",
}


def test_case_does_not_outrank_letters():
    assert collated(["top", "Mid", "low", "Low"]) == ["low", "Low", "Mid", "top"]


def test_the_reference_level_is_rs():
    assert names("y ~ g", {"y": Y, "g": ["Мар", "Љуб"] * 3}) == ["(Intercept)", "gМар"]


def test_plain_levels_do_not_load_unicodes_table():
    script = """if True:
        import sys, impreg
        data = {"y": [1, 3, 2, 5], "g": ["b", "A", "b", "A"]}
        impreg.fit("y ~ g", data, impreg.Prior({"g": 0}, n0=1))
        sys.exit("pyuca" in sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_text_sorts_as_in_r(alphabet, tmp_path):
    random = np.random.default_rng(0)
    letters = list(ALPHABETS[alphabet])
    words = list({"".join(random.choice(letters, size)): 0 for size in [1, 2, 3, 4] * 800})
    path = tmp_path / "words.json"
    path.write_text(json.dumps(words))
    script = """
    invisible(icuSetCollate(locale = "en_US"))
    cat(jsonlite::toJSON(rank(jsonlite::fromJSON(commandArgs(TRUE)))))
    """
    # R ties some different texts, such as one digit in two scripts, so ranks are compared.
    ranks = dict(zip(words, json.loads(run_r(script, path)), strict=True))
    for ordered in (collated(words), sorted(words, key=collation_key)):
        assert [ranks[word] for word in ordered] == sorted(ranks.values())
