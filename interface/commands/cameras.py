"""`winkeye cameras`."""

from rich.table import Table

from winkeye.console import out


def cameras() -> None:
    """List the cameras that are plugged in, each at its best mode."""
    from winkeye.recorder.cameras.capture import usb_cameras

    found = usb_cameras()
    if not found:
        out.print(
            "No camera found. Plug one in, close other programs that use it, and allow this program to use the camera. "
            "If the system has just asked for permission, give it and run this again. "
            "A network camera isn't listed: give its address to `winkeye serve --camera`.",
            soft_wrap=True,
        )
        return
    table = Table("Use it with", "Picture", "Frames a second")
    for source, mode in found.items():
        rate = f"{mode.frames_per_s:g}" if mode.frames_per_s else "not stated"
        table.add_row(f"--camera {source.target}", f"{mode.width_px} × {mode.height_px}", rate)
    out.print(table)
