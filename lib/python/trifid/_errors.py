"""The exceptions, one for each status of the C API."""


class Error(Exception):
    """The base of Trifid's exceptions. What lay beneath one is in its notes."""


class ArgumentError(Error, ValueError):
    """A value that makes no sense, or is past a stated limit."""


class FileError(Error, OSError):
    """A file that cannot be read or written."""


class FormatError(Error, ValueError):
    """A file whose contents are wrong."""


class DataError(Error, ValueError):
    """Physical data that Trifid lacks, such as a partition sum at this temperature."""


class DeviceError(Error, RuntimeError):
    """The device failed, or cannot do this."""


class NoDeviceError(DeviceError):
    """The device that was asked for is absent."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""


class CancelledError(Error):
    """The work was cancelled."""


class InternalError(Error, RuntimeError):
    """A fault in Trifid."""


class SourceError(Error, ValueError):
    """A kernel or formula that does not compile."""


class KernelError(Error, RuntimeError):
    """A fault that the check device found, or a launch past a GPU's limits."""


class TrifidWarning(UserWarning):
    """The category of all of Trifid's warnings."""


BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: FileError,
    3: FormatError,
    4: DataError,
    5: NoDeviceError,
    6: DeviceError,
    7: OutOfMemoryError,
    8: CancelledError,
    9: InternalError,
    10: SourceError,
    11: KernelError,
}
