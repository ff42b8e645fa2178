"""The errors that a user can put right. The command line prints them and exits with 2."""


class BeepwiseError(ValueError):
    """A mistake in what was asked. The message names the place, the value and the way out."""


class DiaryError(BeepwiseError):
    """The data cannot be read as asked, or cannot carry the analysis."""


class PlanError(BeepwiseError):
    """A plan or an option holds a wrong key or value."""


class FolderError(BeepwiseError):
    """An output cannot be written where asked, or a folder is not what it should be."""
