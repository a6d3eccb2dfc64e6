import numpy as np
import pytest

from podfacts.speech.identification.background import load_background
from podfacts.speech.identification.profiles import Gallery, Profile


def test_expected_profiles_score_as_others_do_while_the_gallery_changes():
    background = load_background()
    vectors = np.random.default_rng(0).standard_normal((5, len(background.whitening.centre)), np.float32)
    a, b, c, d, e = (Profile(vector.tobytes(), 1, {}) for vector in vectors)
    gallery = Gallery(3, background)
    gallery.put(0, a)
    gallery.put(1, b)
    gallery.expect([e])
    gallery.put(1, c)
    gallery.put(2, d)
    assert gallery.by_gmm(e) == pytest.approx(Gallery.of([a, c, d], background).by_gmm(e), abs=1e-4)
