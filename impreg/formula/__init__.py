"""R's formulas: from text and a table to the columns, names and rows that `lm` would use."""

from impreg.formula.frames import FormulaFrames
from impreg.formula.model import model_frames
from impreg.formula.prediction import prediction_frames

__all__ = ["FormulaFrames", "model_frames", "prediction_frames"]
