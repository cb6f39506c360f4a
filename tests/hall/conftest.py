from tests.recorder.conftest import mjpeg, open_hall, script

__all__ = ["mjpeg", "open_hall", "script"]
