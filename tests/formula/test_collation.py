import json
import string

import numpy as np
import pytest

from impreg.formula.evaluation.collation import collation_key
from tests.support import run_r

ALPHABETS = {
    "ascii": string.ascii_letters + string.digits + string.punctuation + " \t",
    "close calls": "aAbeEéÉèêëáàâäãåÅ -_.1",
    "latin": "aAcCçčćdđðeęělłnñńoOöøØőœæÆsSßšśştuüůűzžźżþiıíİgğ",
    "signs": "a1 -–—’“”«»¿¡§°±×÷≤≥<>€£¥$%‰µ²½…·®©",
    "other scripts": "azαβΑάωςσабеёЁжийкЯіїєあアかがカ年齢男女אבابت한국",
}


def test_case_does_not_outrank_letters():
    assert sorted(["top", "Mid", "low", "Low"], key=collation_key) == ["low", "Low", "Mid", "top"]


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_text_sorts_as_in_r(alphabet, tmp_path):
    random = np.random.default_rng(0)
    letters = list(ALPHABETS[alphabet])
    words = list({"".join(random.choice(letters, size)): 0 for size in [1, 2, 3, 4] * 800})
    path = tmp_path / "words.json"
    path.write_text(json.dumps(words))
    script = """
    invisible(icuSetCollate(locale = "en_US"))
    cat(jsonlite::toJSON(sort(jsonlite::fromJSON(commandArgs(TRUE)))))
    """
    assert sorted(words, key=collation_key) == json.loads(run_r(script, path))
