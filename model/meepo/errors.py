"""The library's exceptions. Each message names the cause and the remedy."""


class MeepoError(Exception):
    """Base class of all MEEPO errors. `code` is stable across releases, and is also the service's error code."""

    code = "error"


class InvalidOptionError(MeepoError):
    code = "invalid_option"


class UnknownModelError(MeepoError):
    code = "unknown_model"


class InvalidModelError(MeepoError):
    code = "invalid_model"


class UnknownFormatError(MeepoError):
    code = "unknown_format"


class DamagedFileError(MeepoError):
    code = "damaged_file"


class NoPointsError(MeepoError):
    code = "no_points"


class AmbiguousInputError(MeepoError):
    code = "ambiguous_input"


class NoModelFitsError(MeepoError):
    code = "no_model_fits"


class MissingExtraError(MeepoError):
    code = "missing_extra"


class FileAccessError(MeepoError, OSError):
    code = "file_access"


class MissingFileError(FileAccessError, FileNotFoundError):
    code = "missing_file"


class TooLargeError(MeepoError):
    code = "too_large"
