from tests.inference.conftest import births, smoking

__all__ = ["births", "smoking"]
