"""What a model around another model has in common with any model."""

from typing import Any, ClassVar

from beepwise.learners.tuning.model import Setting


class Wrapper:
    """Fits the `model` that it is given in place. `fit` takes folds and names, as a `TunedModel`'s does."""

    ARRAYS: ClassVar[tuple[str, ...]]
    """The fitted attributes, less their final underscore, that score new people together with the model's."""
    calibrates = False

    def __init__(self, model: Any) -> None:
        self.model = model

    def tunes(self, columns: int) -> bool:
        """Whether it needs inner folds."""
        return not getattr(self.model, "shrinks", False)

    @property
    def setting_(self) -> Setting:
        return dict(self.model.setting_)

    @property
    def remarks_(self) -> list[str]:
        return list(self.model.remarks_)
