"""`winkeye cameras`."""

from rich.table import Table

from winkeye.console import out


def cameras() -> None:
    """List the cameras that are plugged in, each by its name and at its best mode."""
    from winkeye.recorder.cameras.addresses import usb_source
    from winkeye.recorder.cameras.capture import usb_cameras
    from winkeye.recorder.cameras.devices import plugged_in

    modes = usb_cameras()
    found = {number: usb_source(device) for number, device in plugged_in().items()}
    if not found:
        out.print(
            "No camera found. Plug one in, and allow this program to use the camera. "
            "If the system has just asked for permission, give it and run this again. "
            "A network camera isn't listed: give its address to `winkeye serve --camera`.",
            soft_wrap=True,
        )
        return
    table = Table("Use it with", "Name", "Picture", "Frames a second")
    for number, source in found.items():
        mode = modes.get(source)
        size = f"{mode.width_px} × {mode.height_px}" if mode else "none"
        rate = f"{mode.frames_per_s:g}" if mode and mode.frames_per_s else "not stated"
        table.add_row(f"--camera {number}", source.label, size, rate)
    out.print(table)
    if not modes.keys() >= set(found.values()):
        out.print(
            "If a camera gives no picture, close other programs that use it, and allow this program to use it. "
            "If the system has just asked for permission, give it and run this again.",
            soft_wrap=True,
        )
